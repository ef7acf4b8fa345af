::  Signed integers. The atom 2n stands for n, and 2n - 1 for minus n.
::
+|  %signed
++  si
  |%
  ::  From a sign and a magnitude, and back. Zero counts as positive.
  ++  new  |=([positive=? size=@] `@s`(sub (mul 2 size) ?:(positive 0 (min 1 size))))
  ++  old  |=(a=@s [(syn a) (abs a)])
  ++  sun  |=(size=@u `@s`(new & size))
  ++  syn  |=(a=@s `?`=(0 (mod a 2)))
  ++  abs  |=(a=@s `@`(div +(a) 2))
  ++  sum
    |=  [a=@s b=@s]
    ^-  @s
    ?:  (lth (abs a) (abs b))  $(a b, b a)
    %+  new  (syn a)
    ?:(=((syn a) (syn b)) (add (abs a) (abs b)) (sub (abs a) (abs b)))
  ::
  ++  dif  |=([a=@s b=@s] `@s`(sum a (new !(syn b) (abs b))))
  ++  pro  |=([a=@s b=@s] `@s`(new =((syn a) (syn b)) (mul (abs a) (abs b))))
  ::
  ::  Division rounds toward zero.
  ++  fra  |=([a=@s b=@s] `@s`(new =((syn a) (syn b)) (div (abs a) (abs b))))
  ++  rem  |=([a=@s b=@s] `@s`(new (syn a) (mod (abs a) (abs b))))
  ++  cmp
    |=  [a=@s b=@s]
    ^-  @s
    ?:(=(a b) --0 (new (syn (dif a b)) 1))
  --
::
