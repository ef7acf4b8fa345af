::  Query and merge the tags and prices of n products in bulk: uni, int, dif, gas, tap, run, sort, rep.
|=  n=@
^-  @
=/  roll-die  |=([salt=* sides=@] (mod (mug salt) sides))
=/  ids=(list @)  (gulf 1 n)
=/  prices=(map @ @)  (malt (turn ids |=(id=@ [id +((roll-die [%price id] 5.000))])))
=/  tagged
  |=  tag=@
  ^-  (set @)
  (silt (skim ids |=(id=@ =(0 (roll-die [tag id] (add 2 (mod tag 3)))))))
=/  tags=(map @ (set @))  (malt (turn (gulf 0 7) |=(tag=@ [tag (tagged tag)])))
=|  [day=@ sum=@]
|-  ^-  @
?:  =(day 12)  (add sum (mug prices))
=/  tag  |=(step=@ (~(got by tags) (mod (add day step) 8)))
=/  wanted=(set @)  (~(dif in (~(uni in (tag 0)) (tag 1))) (~(int in (tag 2)) (tag 5)))
=/  shelves=(set @)  (~(run in wanted) |=(id=@ (div id 16)))
=/  offers=(map @ @)
  %-  ~(gas by *(map @ @))
  (turn ~(tap in wanted) |=(id=@ [id (div (mul 9 (~(got by prices) id)) 10)]))
=/  cheapest=(list [id=@ price=@])
  %+  scag  100
  %+  sort  ~(tap by offers)
  |=([a=[id=@ price=@] b=[id=@ price=@]] |((lth price.a price.b) &(=(price.a price.b) (lth id.a id.b))))
=/  rest=(map @ @)  (~(run by (~(dif by prices) offers)) |=(price=@ +(price)))
=/  before=@  (~(rep by (~(int by offers) prices)) |=([[@ price=@] total=@] (add price total)))
%=  $
  day     +(day)
  prices  (~(uni by rest) offers)
  sum     :(add sum before (mug cheapest) ~(wyt in shelves) ~(wyt in ~(key by rest)))
==
