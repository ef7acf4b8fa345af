::  Arithmetic and tree addressing, from nothing but increment and equality.
::
+|  %arithmetic
++  dec
  ~/  %dec
  |=  a=@
  ^-  @
  ?:  =(0 a)  ~>(%mean.'decrement-underflow' !!)
  (sub a 1)
::
++  add
  ~/  %add
  |=  [a=@ b=@]
  =|  added=@
  |-  ^-  @
  ?:(=(added b) a $(a +(a), added +(added)))
::
++  sub
  ~/  %sub
  |=  [a=@ b=@]
  ?:  (lth a b)  ~>(%mean.'subtract-underflow' !!)
  =|  gap=@
  |-  ^-  @
  ?:(=(a b) gap $(b +(b), gap +(gap)))
::
::  The default sample is where a fold starts, so here it is one.
++  mul
  ~/  %mul
  |=  [a=_`@`1 b=_`@`1]
  =|  [times=@ product=@]
  |-  ^-  @
  ?:(=(times b) product $(times +(times), product (add product a)))
::
::  The quotient and the remainder.
++  dvr
  ~/  %dvr
  |=  [a=_`@`1 b=_`@`1]
  ^-  [p=@ q=@]
  ?:  =(0 b)  ~>(%mean.'divide-by-zero' !!)
  ?:  (lth a b)  [0 a]
  =/  [pairs=@ rest=@]  $(b (add b b))
  ?:  (lth rest b)  [(add pairs pairs) rest]
  [+((add pairs pairs)) (sub rest b)]
::
++  div  ~/(%div |=([a=_`@`1 b=_`@`1] `@`p:(dvr a b)))
++  mod  ~/(%mod |=([a=_`@`1 b=_`@`1] `@`q:(dvr a b)))
::
::  Whichever a count from zero meets first is the smaller.
++  lth
  ~/  %lth
  |=  [a=@ b=@]
  =|  count=@
  |-  ^-  ?
  ?:  =(count b)  |
  ?:  =(count a)  &
  $(count +(count))
::
++  gth  ~/(%gth |=([a=@ b=@] `?`(lth b a)))
++  lte  ~/(%lte |=([a=@ b=@] `?`!(lth b a)))
++  gte  ~/(%gte |=([a=@ b=@] `?`!(lth a b)))
++  min  ~/(%min |=([a=@ b=@] `@`?:((lth a b) a b)))
++  max  ~/(%max |=([a=@ b=@] `@`?:((lth a b) b a)))
::
::  The first step of an axis: 2 for the head, or 3 for the tail.
++  cap
  ~/  %cap
  |=  axis=@
  ^-  ?(%2 %3)
  ?>  (gth axis 1)
  ?+(axis $(axis (div axis 2)) %2 %2, %3 %3)
::
::  An axis without its first step.
++  mas
  ~/  %mas
  |=  axis=@
  ^-  @
  ?>  (gth axis 1)
  ?:  (lth axis 4)  1
  (add (mul $(axis (div axis 2)) 2) (mod axis 2))
::
::  The steps of one axis, and then those of another.
++  peg
  ~/  %peg
  |=  [outer=@ inner=@]
  ^-  @
  ?<  |(=(0 outer) =(0 inner))
  ?:  =(1 inner)  outer
  (add (mul $(inner (div inner 2)) 2) (mod inner 2))
::
