::  The types that the compiler puts in vases.
::
+|  %types
+$  vase  [p=type q=*]
+$  type
  $~  %noun
  $@  ?(%noun %void)
  $%  [%atom p=term q=(unit @)]
      [%cell p=type q=type]
      [%core p=type q=coil]
      [%face p=$@(term ^) q=type]
      [%fork p=(tree type)]
      [%hint p=^ q=type]
      ::  The type of some syntax, which has yet to be worked out.
      [%hold p=type q=*]
  ==
::
::  A core's kind, its payload as it was made, and its arms by chapter.
+$  coil  [p=[name=* kind=?(%dry %wet) variance=*] q=type r=[battery=* chapters=*]]
::
::  The compiler expands !> and !< into these three.
+$  abel  type
++  onan  |=(typed=vase typed)
::
::  Whether one type nests in another. Where that cannot be worked out, it does not.
++  levi
  |=  [wanted=type given=type]
  =/  infer  infer
  =.  may-guess.infer  |
  =|  assumed=(list [type type])
  |-  ^-  ?
  ?:  |(=(wanted given) !=(~ (find ~[[wanted given]] assumed)))  &
  ?:  (gth (lent assumed) 256)  |
  =.  assumed  [[wanted given] assumed]
  %+  levy  (bare-options:infer given)
  |=  have=type
  %+  lien  (bare-options:infer wanted)
  |=  need=type
  ?+    need  &(=(need have) !=(need unknown:infer))
      %noun      &
      [%atom *]
    ?&  ?=([%atom *] have)
        |(=(~ q.need) =(q.need q.have))
        (auras-agree p.need p.have)
    ==
  ::
      [%cell *]
    ?&  ?=([%cell *] have)
        ^^$(wanted p.need, given p.have)
        ^^$(wanted q.need, given q.have)
    ==
  ==
::
::  One aura must begin the other, and a capital at the end of each is a size.
++  auras-agree
  |=  [need=term have=term]
  =/  parts
    |=  aura=term
    ^-  [name=@ size=@]
    =/  letters  (dec (max 1 (met 3 aura)))
    =/  last  (rsh [3 letters] aura)
    ?:((is-between last 'A' 'Z') [(end [3 letters] aura) last] [aura 0])
  =/  [need=[name=@ size=@] have=[name=@ size=@]]  [(parts need) (parts have)]
  =/  shared  [3 (min (met 3 name.need) (met 3 name.have))]
  ?&  =((end shared name.need) (end shared name.have))
      |(=(0 size.need) (lte size.have size.need))
  ==
::
