::  Search a network of n named stations breadth first: +to queues, a jug, a jar, sets and cord keys.
|=  n=@
^-  @
=/  name  |=(i=@ `@t`(rap 3 'station-' (add 'a' (mod i 26)) '-' (crip (a-co:co i)) ~))
=/  names=(map @ @t)  (malt (turn (gulf 0 (dec n)) |=(i=@ [i (name i)])))
=/  links=(jug @t @t)
  %+  roll  (gulf 0 (dec (mul 3 n)))
  |=  [i=@ links=(jug @t @t)]
  =/  from  (~(got by names) (div i 3))
  =/  onto  (~(got by names) (mod (mug [i %link]) n))
  (~(put ju (~(put ju links) from onto)) onto from)
=/  rings
  |=  start=@t
  ^-  (jar @ @t)
  =/  todo=(qeu [at=@t hops=@])  (~(put to *(qeu [@t @])) [start 0])
  =/  seen=(set @t)  (silt ~[start])
  =|  rings=(jar @ @t)
  |-  ^+  rings
  ?:  =(~ todo)  rings
  =^  [at=@t hops=@]  todo  ~(get to todo)
  =/  fresh=(list @t)
    (skip ~(tap in (~(get ju links) at)) |=(next=@t (~(has in seen) next)))
  %=  $
    rings  (~(add ja rings) hops at)
    seen   (~(gas in seen) fresh)
    todo   (~(gas to todo) (turn fresh |=(next=@t [next +(hops)])))
  ==
%+  roll  (gulf 0 3)
|=  [i=@ sum=@]
%+  add  sum
%-  ~(rep by (rings (name (mod i n))))
|=  [[hops=@ ring=(list @t)] sum=@]
:(add sum (mul hops (lent ring)) (mod (mug ring) 1.000))
