::  Sets, maps, and what is built on them.
::
::  The jets read a door's tree and an arm's arguments by axis. That is why tap,
::  wyt, key and apt are traps that kick themselves.
::
+|  %containers
++  set  |$([item] $|((tree item) |=(root=(tree) ~(apt in root))))
++  map
  |$  [key value]
  $|((tree (pair key value)) |=(root=(tree (pair)) ~(apt by root)))
++  jar  |$([key value] (map key (list value)))
++  jug  |$([key value] (map key (set value)))
++  qeu  |$([item] (tree item))
::
++  set-treap  ~(. treap |)
++  map-treap  ~(. treap &)
::
::  A set or a map from a list. The last two take a literal of mixed types.
++  silt
  |*  items=(list)
  (~(gas in `(set _?>(?=(^ items) i.items))`~) items)
::
++  malt
  |*  pairs=(list)
  =/  empty  `(map _?>(?=(^ pairs) ,.-.i.pairs) _?>(?=(^ pairs) ,.+.i.pairs))`~
  (~(gas by empty) pairs)
::
++  molt  malt
++  sy  |*(items=* (silt (limo items)))
++  my  |*(pairs=* (malt (limo pairs)))
::
++  in
  ~/  %in
  =|  root=(tree)
  |@
  ++  has  ~/(%has |*(item=* `?`!=(~ (lookup:set-treap root item))))
  ++  put  ~/(%put |*(item=* (insert:set-treap root item)))
  ++  del  ~/(%del |*(item=* (delete:set-treap root item)))
  ++  bif  ~/(%bif |*(item=* (split:set-treap root item)))
  ++  dif  ~/(%dif |*(other=(tree) (difference:set-treap root other)))
  ++  int  ~/(%int |*(other=(tree) (intersection:set-treap root other)))
  ++  uni
    ~/  %uni
    |*  other=(tree)
    ^+  root
    ?:(=(root other) root (union:set-treap root other))
  ::
  ++  gas
    ~/  %gas
    |*  items=(list)
    =/  items  `(list _?>(?=(^ root) n.root))`items
    |-  ^+  root
    ?~(items root $(items t.items, root (put i.items)))
  ::
  ++  all  ~/(%all |*(passes=$-(* ?) (every:walk root passes)))
  ++  any
    ~/  %any
    |*  passes=$-(* ?)
    `?`!(every:walk root |*(item=* !(passes item)))
  ::
  ++  rep
    ~/  %rep
    |*  combine=_=>(~ |=([* *] +<+))
    (fold:walk root ,.+<+.combine combine)
  ::
  ++  run
    ~/  %run
    |*  change=gate
    %^  fold:walk  root  `(set _?>(?=(^ root) (change n.root)))`~
    |*([item=* done=(tree)] (insert:set-treap done (change item)))
  ::
  ++  wyt  =<($ ~%(%wyt + ~ |.(`@`(size:walk root))))
  ++  tap
    =<  $
    ~/  %tap
    =/  items  `(list _?>(?=(^ root) n.root))`~
    |.((onto:walk root items))
  ::
  ++  apt
    =<  $
    ~/  %apt
    =|  [below=(unit) above=(unit)]
    |.(`?`(is-sound:set-treap root below above))
  --
::
++  by
  ~/  %by
  =|  root=(tree (pair))
  |@
  ++  get
    ~/  %get
    |*  key=*
    ^-  (unit _?>(?=(^ root) q.n.root))
    =/  found  (lookup:map-treap root ^+(?>(?=(^ root) p.n.root) key))
    ?~(found ~ `q.u.found)
  ::
  ++  got  |*(key=* (need (get key)))
  ++  gut  |*([key=* default=*] (fall (get key) default))
  ++  has  ~/(%has |*(key=* `?`!=(~ (lookup:map-treap root key))))
  ++  put  ~/(%put |*([key=* value=*] (insert:map-treap root [key value])))
  ++  del  ~/(%del |*(key=* (delete:map-treap root key)))
  ++  mar  |*([key=* maybe=(unit)] ?~(maybe (del key) (put key u.maybe)))
  ++  bif  ~/(%bif |*(key=* (split:map-treap root key)))
  ++  dif  ~/(%dif |*(other=(tree) (difference:map-treap root other)))
  ++  int  ~/(%int |*(other=(tree) (intersection:map-treap root other)))
  ++  uni  ~/(%uni |*(other=(tree) (union:map-treap root other)))
  ++  gas
    ~/  %gas
    |*  pairs=(list)
    =/  pairs  `(list _?>(?=(^ root) n.root))`pairs
    |-  ^+  root
    ?~(pairs root $(pairs t.pairs, root (insert:map-treap root i.pairs)))
  ::
  ::  Changes the value of a key, which must be there.
  ++  jab
    ~/  %jab
    |*  [key=* change=gate]
    |-  ^+  root
    ?~  root  !!
    ?-  (locate:map-treap key n.root)
      %here   [[p.n.root (change q.n.root)] l.root r.root]
      %left   [n.root $(root l.root) r.root]
      %right  [n.root l.root $(root r.root)]
    ==
  ::
  ++  all
    ~/  %all
    |*  passes=$-(* ?)
    (every:walk root |*([* value=*] (passes value)))
  ::
  ++  any  ~/(%any |*(passes=$-(* ?) `?`!(all |*(value=* !(passes value)))))
  ++  rep
    ~/  %rep
    |*  combine=_=>(~ |=([* *] +<+))
    (fold:walk root ,.+<+.combine combine)
  ::
  ::  New values, from the old ones or from the keys and the old ones.
  ++  run  ~/(%run |*(change=gate (urn |*([* value=*] (change value)))))
  ++  urn
    ~/  %urn
    |*  change=$-([* *] *)
    |-  ^-  (map _?>(?=(^ root) p.n.root) _?>(?=(^ root) (change n.root)))
    ?~  root  ~
    [[p.n.root (change n.root)] $(root l.root) $(root r.root)]
  ::
  ++  val  (turn tap tail)
  ++  wyt  =<($ ~%(%wyt + ~ |.(`@`(size:walk root))))
  ++  tap
    =<  $
    ~/  %tap
    =/  pairs  `(list _?>(?=(^ root) n.root))`~
    |.((onto:walk root pairs))
  ::
  ++  key
    =<  $
    ~/  %key
    =/  keys  `(set _?>(?=(^ root) p.n.root))`~
    |.
    %^  fold:walk  root  keys
    |*([[key=* *] done=(tree)] (insert:set-treap done key))
  ::
  ++  apt
    =<  $
    ~/  %apt
    =|  [below=(unit) above=(unit)]
    |.(`?`(is-sound:map-treap root below above))
  --
::
::  A jar: a map of lists.
++  ja
  =|  root=(tree (pair * (list)))
  |@
  ++  get  |*(key=* ^+(?>(?=(^ root) q.n.root) (~(gut by root) key ~)))
  ++  add  |*([key=* value=*] (~(put by root) key [value (get key)]))
  --
::
::  A jug: a map of sets, none of them empty.
++  ju
  =|  root=(tree (pair * (tree)))
  |@
  ++  get  |*(key=* ^+(?>(?=(^ root) q.n.root) (~(gut by root) key ~)))
  ++  has  |*([key=* value=*] (~(has in (get key)) value))
  ++  put  |*([key=* value=*] (~(put by root) key (~(put in (get key)) value)))
  ++  del
    |*  [key=* value=*]
    ^+  root
    =/  rest  (~(del in (get key)) value)
    ?~(rest (~(del by root) key) (~(put by root) key rest))
  ::
  ++  gas
    |*  pairs=(list [* *])
    =/  pairs  (homo pairs)
    |-  ^+  root
    ?~(pairs root $(pairs t.pairs, root (put -.i.pairs +.i.pairs)))
  --
::
::  A queue: items enter on the left and leave on the right, and a heap by mor
::  keeps the tree shallow.
++  to
  =|  root=(tree)
  |@
  ++  put  |*(item=* (append:set-treap ^+(root [item ~ ~]) root))
  ++  gas
    |*  items=(list)
    =/  items  `(list _?>(?=(^ root) n.root))`items
    |-  ^+  root
    ?~(items root $(items t.items, root (put i.items)))
  ::
  ::  The oldest item and the rest. The queue must not be empty.
  ++  get
    |-  ^+  [p=?>(?=(^ root) n.root) q=root]
    ?~  root  !!
    ?:  =(~ r.root)  [n.root l.root]
    =/  taken  $(root r.root)
    [p.taken [n.root l.root q.taken]]
  ::
  ++  top  `(unit _p:get)`?:(=(~ root) ~ `p:get)
  ++  tap  (onto:walk root `(list _p:get)`~)
  --
::
