::  The real compiler's arms. A product is ~ where its arm crashes.
::
=/  library  -:!>(..ut)
=>  [library=library ..ut]
:*  library
    (laze:ut ~ %dry ~)
  ::
    |=  [docs=? text=@t]
    %-  mole  |.
    ?:  docs  (ream text)
    (rash text (ifix [gay gay] tall:%*(. vast bug &, wer /test, doc |)))
  ::
    |=  noun=*
    =(`noun (mole |.((hoon noun))))
  ::
    |=  gens=(list hoon)
    %+  turn  gens
    |=  gen=hoon
    :~  (mole |.(~(open ap gen)))
        (mole |.(~(flay ap gen)))
        (mole |.(~(reek ap gen)))
        (mole |.(~(name ap gen)))
    ==
  ::
    |=  mod=spec
    :~  (mole |.(~(example ax mod)))
        (mole |.(~(factory ax mod)))
        (mole |.(~(autoname ax mod)))
    ==
  ::
    |=  [sut=type gen=hoon]
    (mole |.((~(mint ut sut) %noun gen)))
  ::
    |=  [sut=type gen=hoon]
    (mole |.((~(play ut sut) gen)))
==
