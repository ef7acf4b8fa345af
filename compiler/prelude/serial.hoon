::  Nouns as atoms. An atom is tagged 0, a cell 1 0, and a reference to the
::  position of something written earlier 1 1.
::
+|  %serial
::  An atom behind its own length, and the number of bits that takes.
++  mat
  ~/  %mat
  |=  atom=@
  ^-  [p=@ q=@]
  ?:  =(0 atom)  [1 1]
  =/  length  (xeb atom)
  =/  zeros  (xeb length)
  :-  :(add zeros zeros length)
  (can 0 ~[[zeros 0] [1 1] [(dec zeros) length] [length atom]])
::
::  Reads one of those at a position.
++  rub
  ~/  %rub
  |=  [from=@ bits=@]
  ^-  [p=@ q=@]
  =/  rest  (rsh [0 from] bits)
  ?<  =(0 rest)
  =/  zeros  (dec (xeb (mix rest (dec rest))))
  ?:  =(0 zeros)  [1 0]
  =/  length  (add (bex (dec zeros)) (cut 0 [+(zeros) (dec zeros)] rest))
  [:(add zeros zeros length) (cut 0 [(add zeros zeros) length] rest)]
::
++  jam
  ~/  %jam
  |=  value=*
  ^-  @
  =|  [fields=(list [@ @]) at=@ seen=(map * @)]
  =/  pending=(list)  ~[value]
  |-  ^-  @
  ?~  pending  (can 0 (flop fields))
  =/  next  i.pending
  =/  earlier  (~(get by seen) next)
  =?  seen  =(~ earlier)  (~(put by seen) next at)
  =/  [tag=[p=@ q=@] body=[p=@ q=@] rest=(list)]
    ?:  &(?=(^ earlier) ?^(next & (gth (xeb next) (xeb u.earlier))))
      [[2 3] (mat u.earlier) t.pending]
    ?@  next  [[1 0] (mat next) t.pending]
    [[2 1] [0 0] [-.next +.next t.pending]]
  $(pending rest, fields [body tag fields], at :(add at p.tag p.body))
::
++  cue
  ~/  %cue
  |=  bits=@
  ^-  *
  =|  [at=@ seen=(map @ *)]
  =<  value
  |-  ^-  [value=* after=@ seen=(map @ *)]
  =/  tag  (cut 0 [at 2] bits)
  ?:  =(3 tag)
    =/  reference  (rub (add at 2) bits)
    [(~(got by seen) q.reference) :(add at 2 p.reference) seen]
  ?:  =(1 tag)
    =/  left  $(at (add at 2))
    =/  right  $(at after.left, seen seen.left)
    =/  cell  [value.left value.right]
    [cell after.right (~(put by seen.right) at cell)]
  =/  atom  (rub +(at) bits)
  [q.atom :(add at 1 p.atom) (~(put by seen) at q.atom)]
::
