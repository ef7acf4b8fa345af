::  Values as text, for ~& ~| and interpolation.
::
+|  %printing
++  cain  sell
++  noah  text
++  text  |=(typed=vase `tape`~(ram re (sell typed)))
++  sell
  |=  [=type value=*]
  ^-  tank
  ?@  value  [%leaf (scow %ud value)]
  [%rose [" " "[" "]"] ~[(sell %noun -.value) (sell %noun +.value)]]
::
