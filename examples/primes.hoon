::  The primes below n, by trial division.
::
::      fletch run examples/primes.hoon --arg 100
::
|=  n=@
^-  (list @)
?:  (lte n 2)  ~
%+  skim  (gulf 2 (dec n))
|=  candidate=@
=/  divisor  2
|-  ^-  ?
?:  (gth (mul divisor divisor) candidate)  &
?:  =(0 (mod candidate divisor))  |
$(divisor +(divisor))
