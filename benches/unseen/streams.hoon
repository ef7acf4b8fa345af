::  Sieve n primes from a lazy stream, and add up a filtered and mapped one.
=>  |%
    +$  stream  $_  ^?  |.  *$@(~ [i=@ t=stream])
    ++  from  |=(n=@ ^-(stream |.([n (from +(n))])))
    ++  keep
      |=  [s=stream f=$-(@ ?)]
      ^-  stream
      |.
      =/  next  (s)
      |-  ^-  $@(~ [i=@ t=stream])
      ?~  next  ~
      ?:  (f i.next)  [i.next (keep t.next f)]
      $(next (t.next))
    ++  over
      |=  [s=stream f=$-(@ @)]
      ^-  stream
      |.
      =/  next  (s)
      ?~(next ~ [(f i.next) (over t.next f)])
    ++  sieve
      |=  s=stream
      ^-  stream
      |.
      =/  next  (s)
      ?~  next  ~
      [i.next (sieve (keep t.next |=(a=@ !=(0 (mod a i.next)))))]
    ++  total
      |=  [n=@ s=stream]
      =|  sum=@
      |-  ^-  @
      ?:  =(0 n)  sum
      =/  next  (s)
      ?~(next sum $(n (dec n), s t.next, sum (add sum i.next)))
    --
|=  n=@
^-  @
%+  add  (total n (sieve (from 2)))
(total (mul n 100) (over (keep (from 1) |=(a=@ =(1 (mod a 3)))) |=(a=@ (mod (mul a a) 1.009))))
