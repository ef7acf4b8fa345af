::  Parser combinators.
::
::  A rule takes a nail, which is a line and column with the text from there on.
::  It gives an edge: the farthest place it looked at, and on success a value and
::  the nail after it.
::
+|  %parsing
+$  hair  [p=@ud q=@ud]
+$  nail  [p=hair q=tape]
+$  edge  (like *)
+$  rule  _|=(nail *edge)
++  like  |$([value] [p=hair q=(unit [p=value q=nail])])
::
++  parsed  |*([far=hair value=* rest=nail] [p=far q=[~ u=[p=value q=rest]]])
++  wonk  |*(result=edge ?~(q.result !! p.u.q.result))
++  last
  |=  [a=hair b=hair]
  ^-  hair
  ?:(?:(=(p.a p.b) (gth q.a q.b) (gth p.a p.b)) a b)
::
::  The whole of a tape or a cord, parsed. The first two give a unit, and the
::  others crash with the place of the error.
++  rust
  |*  [text=tape whole=rule]
  =/  result  ((full whole) [1 1] text)
  ?~(q.result ~ (some p.u.q.result))
::
++  rush  |*([text=@ whole=rule] (rust (trip text) whole))
++  rash  |*([text=@ whole=rule] (scan (trip text) whole))
++  scan
  |*  [text=tape whole=rule]
  =/  result  ((full whole) [1 1] text)
  ?~(q.result (syntax-error p.result) p.u.q.result)
::
++  syntax-error
  |=  [line=@ column=@]
  ~_  [%leaf "syntax error at line {(scow %ud line)}, column {(scow %ud column)}"]
  !!
::
+|  %rules
++  fail  |=(input=nail [p=p.input q=~])
++  easy  |*(value=* |=(input=nail `(like _value)`[p.input ~ value input]))
++  next
  |=  input=nail
  ^-  (like char)
  ?~  q.input  (fail input)
  =/  after=hair  ?:(=(10 i.q.input) [+(p.p.input) 1] [p.p.input +(q.p.input)])
  [after ~ i.q.input after t.q.input]
::
::  One character: any in a range, a given one, or any in a list.
++  shim
  |=  [least=@ most=@]
  |=  input=nail
  ^-  (like char)
  ?:(&(?=(^ q.input) (is-between i.q.input least most)) (next input) (fail input))
::
++  just  |=(wanted=char (shim wanted wanted))
++  mask
  |=  wanted=(list char)
  |=  input=nail
  ^-  (like char)
  ?:(&(?=(^ q.input) !=(~ (find ~[i.q.input] wanted))) (next input) (fail input))
::
++  jest
  |=  wanted=@t
  |=  input=nail
  =/  rest  (trip wanted)
  |-  ^-  (like @t)
  ?~  rest  [p.input ~ wanted input]
  =/  result  ((just i.rest) input)
  ?~(q.result (fail input) $(rest t.rest, input q.u.q.result))
::
::  A rule that is made only when it is used, so that a grammar can recurse.
++  knee
  |*  [example=* make=_|.(*rule)]
  |=(input=nail `(like _example)`((make) input))
::
+|  %composers
::  These go with the ;~ rune, which gives them one rule's edge and the next rule.
++  pose
  |*  [first=edge other=rule]
  ?^  q.first  first
  =/  second  (other)
  [p=(last p.first p.second) q=q.second]
::
++  less
  |*  [first=edge other=rule]
  ?^  q.first  (fail +<.other)
  (pose first other)
::
++  plug
  |*  [first=edge then=rule]
  ?~  q.first  [p=p.first q=~]
  =/  second  (then q.u.q.first)
  =/  far  (last p.first p.second)
  ?~  q.second  [p=far q=~]
  (parsed far [p.u.q.first p.u.q.second] q.u.q.second)
::
++  pfix  |*([first=edge then=rule] (with-value (plug first then) tail))
++  sfix  |*([first=edge then=rule] (with-value (plug first then) head))
++  glue  |*(between=rule |*([first=edge then=rule] (plug first ;~(pfix between then))))
++  with-value
  |*  [result=edge change=gate]
  ?~  q.result  [p=p.result q=~]
  (parsed p.result (change p.u.q.result) q.u.q.result)
::
+|  %modifiers
++  cook  |*([change=gate inner=rule] |=(input=nail (with-value (inner input) change)))
++  cold  |*([value=* inner=rule] (cook |=(* value) inner))
++  stag  |*([tag=* inner=rule] (cook (lead tag) inner))
++  punt  |*(inner=rule ;~(pose (cook some inner) (easy ~)))
++  ifix  |*([[open=rule close=rule] inner=rule] ;~(pfix open ;~(sfix inner close)))
::
::  As cook, but the gate may refuse the value.
++  sear
  |*  [change=$-(* (unit)) inner=rule]
  |=  input=nail
  =/  result  (inner input)
  ?~  q.result  [p=p.result q=~]
  =/  maybe  (change p.u.q.result)
  ?~(maybe [p=p.result q=~] (parsed p.result (need maybe) q.u.q.result))
::
::  Succeeds only at the end of the text.
++  full
  |*  inner=rule
  |=  input=nail
  =/  result  (inner input)
  ?~  q.result  result
  ?:(=(~ q.q.u.q.result) result [p=p.result q=~])
::
::  Repeats a rule until it fails, and folds the values from the right.
++  stir
  |*  [start=* combine=$-(^ *) item=rule]
  |=  input=nail
  ^-  (like _start)
  =/  first  (item input)
  ?~  q.first  [p.first ~ start input]
  =/  rest  $(input q.u.q.first)
  ?>  ?=(^ q.rest)
  [(last p.first p.rest) ~ (combine p.u.q.first p.u.q.rest) q.u.q.rest]
::
::  Any number of items, or at least one; then the same with separators.
++  star  |*(item=rule (stir `(list _(wonk (item)))`~ same item))
++  plus  |*(item=rule ;~(plug item (star item)))
++  most  |*([between=rule item=rule] ;~(plug item (star ;~(pfix between item))))
++  more  |*([between=rule item=rule] ;~(pose (most between item) (easy ~)))
::
::  A list of digits as a number, the most significant first.
++  bass
  |*  [radix=@ digits=rule]
  %+  cook
    |=  values=(list @)
    `@`(roll values |=([digit=@ number=@] (add (mul number radix) digit)))
  digits
::
+|  %characters
++  low  (shim 'a' 'z')
++  hig  (shim 'A' 'Z')
++  nud  (shim '0' '9')
++  alf  ;~(pose low hig)
++  aln  ;~(pose alf nud)
++  alp  ;~(pose aln hep)
++  prn  ;~(pose (shim 32 126) (shim 128 255))
++  gah  (mask " \0a")
++  knot-byte  ;~(pose low nud (mask "-.~_"))
++  sym  (cook |=(name=tape `@tas`(crip name)) ;~(plug low (star ;~(pose low nud hep))))
::
::  A digit's value, and a number, in decimal and in hexadecimal.
++  dit  (cook |=(digit=@ (sub digit '0')) nud)
++  hit
  ;~  pose
    dit
    (cook |=(digit=@ (add 9 (mod digit 32))) ;~(pose (shim 'a' 'f') (shim 'A' 'F')))
  ==
++  dem  (bass 10 (plus dit))
++  hex  (bass 16 (plus hit))
::
++  ace  (just ' ')
++  bar  (just '|')
++  bas  (just '\\')
++  buc  (just '$')
++  cab  (just '_')
++  cen  (just '%')
++  col  (just ':')
++  com  (just ',')
++  doq  (just '"')
++  dot  (just '.')
++  fas  (just '/')
++  gal  (just '<')
++  gar  (just '>')
++  hax  (just '#')
++  hep  (just '-')
++  kel  (just '{')
++  ker  (just '}')
++  ket  (just '^')
++  lus  (just '+')
++  mic  (just ';')
++  pal  (just '(')
++  pam  (just '&')
++  par  (just ')')
++  pat  (just '@')
++  sel  (just '[')
++  ser  (just ']')
++  sig  (just '~')
++  soq  (just '\'')
++  tar  (just '*')
++  tic  (just '`')
++  tis  (just '=')
++  wut  (just '?')
++  zap  (just '!')
::
