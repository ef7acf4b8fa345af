::  For each entry point of the compiler, a gate that gives its product or its trace.
=/  library  !>(..ut)
:~  |=(text=@t (mule |.((vest [1 1] (trip text)))))
    |=(text=@t (mule |.((rain /some/file text))))
    |=(text=@t (mule |.((~(play ut p.library) (ream text)))))
    |=(text=@t (mule |.((~(mint ut p.library) %noun (ream text)))))
    |=(text=@t (mule |.(=+(lax=%*(. ut sut p.library, vet |) (mint:lax %noun (ream text))))))
  ::
    |=  text=@t
    %-  mule  |.
    =/  have  (~(play ut p.library) (ream text))
    =/  needs  `(list type)`~[-:!>(*(list @)) -:!>(*^) -:!>(*@) have]
    [(turn needs |=(need=type (~(nest ut need) | have))) (~(nest ut -:!>(*[a=* *])) & have)]
  ::
    |=([sut=type gen=hoon] (mole |.((~(mint ut sut) %noun gen))))
    |=(text=@t (mole |.([(~(play ut %noun) (ream text)) (ream text)])))
  ::
    |=  cycles=@
    =/  large  (slap library (ream (rap 3 '[0 ' (snoc (reap 2.000 'a=%a ') '0]'))))
    %+  roll  (gulf 1 cycles)
    |=  [turn=@ sum=@]
    =/  gate  (slap (slop large library) (ream (crip "|=(b=(list @) (roll `(list @)`[{<turn>} b] add))")))
    (add sum !<(@ (slam gate !>(~[1 2]))))
==
