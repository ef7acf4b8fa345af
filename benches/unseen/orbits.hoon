::  Move five bodies under gravity for n steps, and plot them: double and single floats.
=>  |%
    +$  vec   [x=@rd y=@rd z=@rd]
    +$  body  [mass=@rd at=vec speed=vec]
    ++  rn    ~(. rd %n)
    ++  plus   |=([a=vec b=vec] `vec`[(add:rn x.a x.b) (add:rn y.a y.b) (add:rn z.a z.b)])
    ++  minus  |=([a=vec b=vec] `vec`[(sub:rn x.a x.b) (sub:rn y.a y.b) (sub:rn z.a z.b)])
    ++  scale  |=([k=@rd a=vec] `vec`[(mul:rn k x.a) (mul:rn k y.a) (mul:rn k z.a)])
    ++  dot    |=([a=vec b=vec] `@rd`:(add:rn (mul:rn x.a x.b) (mul:rn y.a y.b) (mul:rn z.a z.b)))
    ++  planet
      |=  i=@
      ^-  body
      =/  radius  (sun:rn (mul 3 i))
      :+  (div:rn .~1e-3 radius)
        [radius .~0 (div:rn radius .~-50)]
      [.~0 (sqt:rn (div:rn .~1 radius)) .~0]
    ++  pull
      |=  [on=body all=(list body)]
      %+  roll  all
      |=  [by=body sum=vec]
      =/  gap  (minus at.by at.on)
      =/  square  (dot gap gap)
      ?:  (lth:rn square .~1e-9)  sum
      (plus sum (scale (div:rn mass.by (mul:rn square (sqt:rn square))) gap))
    ++  step
      |=  all=(list body)
      %+  turn  all
      |=  it=body
      ^-  body
      =/  speed  (plus speed.it (scale .~0.01 (pull it all)))
      it(speed speed, at (plus at.it (scale .~0.01 speed)))
    ::  The doors round toward zero unless they are told otherwise.
    ++  pixel  |=(a=@rd (abs:si (need (toi:rd (mul:rd a .~40)))))
    ++  glow
      |=  [old=@rs x=@ y=@]
      (add:rs (mul:rs old .0.99) (sqt:rs (sun:rs (add (mul x x) (mul y y)))))
    --
|=  n=@
=/  all=(list body)  [[.~1 *vec *vec] (turn (gulf 1 4) planet)]
=|  light=@rs
|-  ^-  @
?:  =(0 n)  (roll all |=([it=body sum=_`@`light] (mix sum x.at.it)))
=/  seen  at:(snag +((mod n 4)) all)
$(n (dec n), all (step all), light (glow light (pixel x.seen) (pixel y.seen)))
