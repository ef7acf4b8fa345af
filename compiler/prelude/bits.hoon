::  Atoms as strings of bits, least significant first.
::
+|  %bits
++  pow
  ~/  %pow
  |=  [base=@ exponent=@]
  ^-  @
  ?:  =(0 exponent)  1
  =/  root  $(exponent (div exponent 2))
  (mul (mul root root) ?:(=(0 (mod exponent 2)) 1 base))
::
::  The square root, and what is left over.
++  sqt
  ~/  %sqt
  |=  a=@
  ^-  [p=@ q=@]
  ?:  =(0 a)  [0 0]
  =/  even  (mul p:$(a (div a 4)) 2)
  =/  root  ?:((gth (pow +(even) 2) a) even +(even))
  [root (sub a (pow root 2))]
::
::  Two to a power, and the number of bits in an atom.
++  bex  ~/(%bex |=(exponent=bloq `@`(pow 2 exponent)))
++  xeb
  ~/  %xeb
  |=  atom=@
  ^-  @
  ?:(=(0 atom) 0 +($(atom (div atom 2))))
::
++  bite-bits
  |=  size=bite
  ^-  @
  ?@(size (bex size) (mul (bex bloq.size) step.size))
::
++  lsh  ~/(%lsh |=([size=bite atom=@] `@`(mul atom (bex (bite-bits size)))))
++  rsh  ~/(%rsh |=([size=bite atom=@] `@`(div atom (bex (bite-bits size)))))
++  end  ~/(%end |=([size=bite atom=@] `@`(mod atom (bex (bite-bits size)))))
::
::  The number of blocks in an atom.
++  met
  ~/  %met
  |=  [size=bloq atom=@]
  ^-  @
  (div (add (xeb atom) (dec (bex size))) (bex size))
::
++  cut
  ~/  %cut
  |=  [size=bloq [from=step count=step] atom=@]
  ^-  @
  (end [size count] (rsh [size from] atom))
::
++  cat
  ~/  %cat
  |=  [size=bloq low=@ high=@]
  ^-  @
  (add low (lsh [size (met size low)] high))
::
::  An atom with some of its blocks replaced.
++  sew
  ~/  %sew
  |=  [size=bloq [from=step count=step patch=@] atom=@]
  ^-  @
  =/  change  (mix (end [size count] patch) (cut size [from count] atom))
  (mix atom (lsh [size from] change))
::
::  Atoms laid end to end: each at a width of its own, at the width it needs,
::  or all at one width.
++  can
  ~/  %can
  |=  [size=bloq fields=(list [p=step q=@])]
  ^-  @
  ?~  fields  0
  =/  width  [size p.i.fields]
  (add (end width q.i.fields) (lsh width $(fields t.fields)))
::
++  rap
  ~/  %rap
  |=  [size=bloq atoms=(list @)]
  ^-  @
  ?~(atoms 0 (cat size i.atoms $(atoms t.atoms)))
::
++  rep
  ~/  %rep
  |=  [size=bite atoms=(list @)]
  ^-  @
  ?~(atoms 0 (add (end size i.atoms) (lsh size $(atoms t.atoms))))
::
++  fil
  ~/  %fil
  |=  [size=bloq count=step block=@]
  ^-  @
  (rep size (reap count block))
::
::  An atom in pieces; those passed through a gate; and those joined again.
++  rip
  ~/  %rip
  |=  [size=bite atom=@]
  ^-  (list @)
  ?:  =(0 atom)  ~
  ?<  =(0 (bite-bits size))
  [(end size atom) $(atom (rsh size atom))]
::
++  rut
  ~/  %rut
  |*  [size=bite atom=@ change=$-(@ *)]
  (turn (rip size atom) change)
::
++  run
  ~/  %run
  |=  [size=bite atom=@ change=$-(@ @)]
  ^-  @
  (rep size (rut size atom change))
::
::  So many blocks in reverse order, or all of them.
++  rev
  ~/  %rev
  |=  [size=bloq count=@ud atom=@]
  ^-  @
  =/  blocks  (rip size (end [size count] atom))
  (lsh [size (sub count (lent blocks))] (rep size (flop blocks)))
::
++  swp  ~/(%swp |=([size=bloq atom=@] `@`(rev size (met size atom) atom)))
::
::  And, or, and exclusive or. A sum counts each shared bit twice.
++  dis
  ~/  %dis
  |=  [a=@ b=@]
  ^-  @
  ?:  |(=(0 a) =(0 b))  0
  (add (mul $(a (div a 2), b (div b 2)) 2) (mul (mod a 2) (mod b 2)))
::
++  con  ~/(%con |=([a=@ b=@] `@`(sub (add a b) (dis a b))))
++  mix  ~/(%mix |=([a=@ b=@] `@`(sub (con a b) (dis a b))))
::
::  An atom with its low blocks inverted.
++  not  |=([size=bloq count=@ atom=@] `@`(mix atom (dec (lsh [size count] 1))))
::
