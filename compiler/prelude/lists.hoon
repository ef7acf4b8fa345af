::  Lists.
::
::  A loop needs its list to keep one type from start to end, which a literal
::  or a list known to have items does not. So most arms begin with homo.
::
+|  %lists
::  The same list, typed as any number of items like its first.
++  homo  |*(items=(list) `(list _?>(?=(^ items) i.items))`items)
::
::  The same list, typed as any number of items like any of its own.
++  limo
  |*  items=*
  =/  any  |*(rest=* ?~(rest !! ?:(=(0 +.rest) -.rest $(rest +.rest))))
  `(list _(any items))`items
::
++  ly  limo
++  lent
  ~/  %lent
  |=  items=(list)
  =|  length=@
  |-  ^-  @
  ?~(items length $(items t.items, length +(length)))
::
::  The numbers from first to last, with both.
++  gulf
  |=  [first=@ last=@]
  ?>  (lte first last)
  =|  numbers=(list @)
  |-  ^-  (list @)
  ?:  =(first last)  [first numbers]
  $(last (dec last), numbers [last numbers])
::
++  reap
  ~/  %reap
  |*  [count=@ item=*]
  |-  ^-  (list _item)
  ?:(=(0 count) ~ [item $(count (dec count))])
::
++  flop
  ~/  %flop
  |*  items=(list)
  =/  items  (homo items)
  =/  reversed  ^+(items ~)
  |-  ^+  items
  ?~(items reversed $(items t.items, reversed [i.items reversed]))
::
++  weld
  ~/  %weld
  |*  [front=(list) back=(list)]
  =/  front  (homo front)
  =/  back  (homo back)
  |-  ^+  back
  ?~(front back [i.front $(front t.front)])
::
::  As weld, but each item keeps its own type.
++  welp
  ~/  %welp
  |*  [front=(list) back=*]
  ?~(front back [i=i.front t=$(front t.front)])
::
++  zing
  ~/  %zing
  |*  lists=(list (list))
  =/  lists  `(list (list _?>(?=([^ *] lists) i.i.lists)))`lists
  |-  ^+  ?>(?=(^ lists) i.lists)
  ?~(lists ~ (weld i.lists $(lists t.lists)))
::
++  snoc
  |*  [items=(list) last=*]
  =/  items  (homo items)
  (weld items ^+(items [last ~]))
::
++  join
  |*  [separator=* items=(list)]
  =/  items  (homo items)
  |-  ^-  (list _?>(?=(^ items) ?~(t.items i.items separator)))
  ?~  items  ~
  [i.items ?~(t.items ~ [separator $(items t.items)])]
::
+|  %slices
::  The first items, or all if there are too few.
++  scag
  ~/  %scag
  |*  [count=@ items=(list)]
  =/  items  (homo items)
  |-  ^+  items
  ?:  =(0 count)  ~
  ?~(items ~ [i.items $(count (dec count), items t.items)])
::
::  What follows the first items.
++  slag
  ~/  %slag
  |*  [count=@ items=(list)]
  =/  items  (homo items)
  |-  ^+  items
  ?:  =(0 count)  items
  ?~(items ~ $(count (dec count), items t.items))
::
++  swag  |*([[index=@ count=@] items=(list)] (scag count (slag index items)))
++  snag
  ~/  %snag
  |*  [index=@ items=(list)]
  =/  rest  (slag index items)
  ?~(rest ~>(%mean.'snag-fail' !!) i.rest)
::
++  rear  ~/(%rear |*(items=(list) (snag 0 (flop items))))
++  snip  ~/(%snip |*(items=(list) (flop (slag 1 (flop items)))))
::
::  The list without some items, with one more, and with one replaced.
++  oust
  ~/  %oust
  |*  [[index=@ count=@] items=(list)]
  (weld (scag index items) (slag count (slag index items)))
::
++  into
  ~/  %into
  |*  [items=(list) index=@ item=*]
  =/  rest  (slag index items)
  (weld (scag index items) ^+(rest [item rest]))
::
++  snap
  ~/  %snap
  |*  [items=(list) index=@ item=*]
  (into (oust [index 1] items) index item)
::
::  Where one list first occurs in another. An empty one occurs nowhere.
++  find
  ~/  %find
  |=  [needle=(list) haystack=(list)]
  =|  index=@ud
  |-  ^-  (unit @ud)
  ?:  |(=(~ needle) =(~ haystack))  ~
  =/  found=?
    |-
    ?~  needle  &
    ?~  haystack  |
    &(=(i.needle i.haystack) $(needle t.needle, haystack t.haystack))
  ?:(found `index $(index +(index), haystack (slag 1 haystack)))
::
::  Every place where it occurs.
++  fand
  ~/  %fand
  |=  [needle=(list) haystack=(list)]
  =|  passed=@ud
  |-  ^-  (list @ud)
  =/  found  (find needle haystack)
  ?~  found  ~
  =/  index  (add passed u.found)
  [index $(passed +(index), haystack (slag +(u.found) haystack))]
::
+|  %traversals
++  turn
  ~/  %turn
  |*  [items=(list) change=gate]
  =/  items  (homo items)
  |-  ^-  (list _?>(?=(^ items) (change i.items)))
  ?~(items ~ [(change i.items) $(items t.items)])
::
::  As turn, keeping only the products that are present.
++  murn
  |*  [items=(list) change=$-(* (unit))]
  =/  items  (homo items)
  |-  ^-  (list _?>(?=(^ items) (need (change i.items))))
  ?~  items  ~
  =/  maybe  (change i.items)
  ?~(maybe $(items t.items) [+.maybe $(items t.items)])
::
::  The items that pass a test, those that fail it, and both.
++  skim
  |*  [items=(list) passes=$-(* ?)]
  =/  items  (homo items)
  |-  ^+  items
  ?~  items  ~
  ?:((passes i.items) [i.items $(items t.items)] $(items t.items))
::
++  skip  |*([items=(list) fails=$-(* ?)] q:(skid items fails))
++  skid
  |*  [items=(list) passes=$-(* ?)]
  =/  items  (homo items)
  |-  ^+  [p=items q=items]
  ?~  items  [~ ~]
  =/  rest  $(items t.items)
  ?:((passes i.items) [[i.items p.rest] q.rest] [p.rest [i.items q.rest]])
::
::  Whether every item passes a test, and whether any does.
++  levy
  ~/  %levy
  |*  [items=(list) passes=$-(* ?)]
  =/  items  (homo items)
  |-  ^-  ?
  ?~(items & &((passes i.items) $(items t.items)))
::
++  lien
  ~/  %lien
  |*  [items=(list) passes=$-(* ?)]
  =/  items  (homo items)
  |-  ^-  ?
  ?~(items | |((passes i.items) $(items t.items)))
::
::  Folds from the left, and from the right. Each starts from the tail of the
::  gate's own sample.
++  roll
  ~/  %roll
  |*  [items=(list) combine=_=>(~ |=([* *] +<+))]
  =/  items  (homo items)
  =/  total  ,.+<+.combine
  |-  ^+  total
  ?~(items total $(items t.items, total (combine i.items total)))
::
++  reel
  |*  [items=(list) combine=_=>(~ |=([* *] +<+))]
  (roll (flop items) combine)
::
::  As turn, threading a state from left to right.
++  spin
  |*  [items=(list) state=* change=_=>(~ |=([* *] [** +<+]))]
  =/  items  (homo items)
  =/  state  ^+(,.+<+.change state)
  |-  ^-  [p=(list _?>(?=(^ items) -:(change i.items state))) q=_state]
  ?~  items  [~ state]
  =^  product  state  (change i.items state)
  =/  rest  $(items t.items)
  [[product p.rest] q.rest]
::
++  spun
  |*  [items=(list) change=_=>(~ |=([* *] [** +<+]))]
  p:(spin items +<+.change change)
::
::  A merge sort. Ties keep their order if the comparison is strict.
++  sort
  |*  [items=(list) before=$-([* *] ?)]
  =/  items  (homo items)
  |-  ^+  items
  =/  half  (div (lent items) 2)
  ?:  =(0 half)  items
  =/  left  $(items (scag half items))
  =/  right  $(items (slag half items))
  |-  ^+  items
  ?~  left  right
  ?~  right  left
  ?:  (before i.right i.left)  [i.right $(right t.right)]
  [i.left $(left t.left)]
::
