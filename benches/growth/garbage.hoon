::  A loop that makes about 72 KB of garbage on each of n turns.
|=  n=@
=|  [i=@ sum=@]
|-  ^-  @
?:  =(i n)  sum
$(i +(i), sum (add sum (lent (turn (gulf 1 1.000) |=(a=@ [a i])))))
