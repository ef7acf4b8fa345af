::  A kernel that adds up its causes.
/=  *  /common/wrapper
=/  moat  (keep @)
%-  (moat |)
^-  fort:moat
|_  sum=@
++  load  |=(old=@ old)
++  peek  |=(* ``sum)
++  poke
  |=  [* @ @ @ cause=*]
  ^-  [(list *) @]
  ?^  cause  ~|('not a number' !!)
  =/  new  (add sum cause)
  [~[new] new]
--
