::  Optional values, and gates made from gates.
::
+|  %units
++  some  |*(value=* [~ u=value])
++  need  |*(maybe=(unit) ?~(maybe ~>(%mean.'need' !!) u.maybe))
++  fall  |*([maybe=(unit) default=*] ?~(maybe default u.maybe))
++  drop  |*(maybe=(unit) ?~(maybe ~ [i=u.maybe t=~]))
++  bind  |*([maybe=(unit) change=gate] ?~(maybe ~ (some (change u.maybe))))
++  biff  |*([maybe=(unit) then=$-(* (unit))] ?~(maybe ~ (then u.maybe)))
++  both
  |*  [left=(unit) right=(unit)]
  ?~(left ~ ?~(right ~ (some [u.left u.right])))
::
::  Whichever is present, or the two combined.
++  clap
  |*  [left=(unit) right=(unit) combine=$-(^ *)]
  ?~(left right ?~(right left (some (combine u.left u.right))))
::
+|  %gates
++  same  |*(value=* value)
++  head  |*([first=* *] first)
++  tail  |*([* rest=*] rest)
++  succ  |=(a=@ +(a))
++  test  |=([a=* b=*] =(a b))
++  lead  |*(first=* |*(rest=* [first rest]))
++  late  |*(rest=* |*(first=* [first rest]))
++  bake  |*([wet=gate sample=mold] |=(value=sample (wet value)))
++  cork  |*([first=gate then=gate] |*(value=* (then (first value))))
++  corl  |*([then=gate first=gate] (cork first then))
++  cury  |*([binary=$-(^ *) left=*] |:(right=,.+<+.binary (binary left right)))
++  curr  |*([binary=$-(^ *) right=*] |:(left=,.+<-.binary (binary left right)))
::
