::  What sets and maps share. A treap is a search tree by gor and a heap by mor,
::  so its contents decide its shape.
::
::  Each arm takes the same steps as its jet, so that the two agree even on a
::  tree that is out of order.
::
+|  %treaps
++  treap
  ::  The items of a keyed tree are pairs, which are ordered by their heads.
  |_  keyed=?
  ++  key  |=(item=* ?.(keyed item ?>(?=(^ item) -.item)))
  ++  outranks  |=([a=* b=*] (mor (key a) (key b)))
  ++  locate
    |=  [wanted=* item=*]
    ^-  ?(%here %left %right)
    ?:  =(wanted (key item))  %here
    ?:((gor wanted (key item)) %left %right)
  ::
  ++  lookup
    |*  [root=(tree) wanted=*]
    |-  ^-  (unit _?>(?=(^ root) n.root))
    ?~  root  ~
    ?-  (locate wanted n.root)
      %here   `n.root
      %left   $(root l.root)
      %right  $(root r.root)
    ==
  ::
  ++  insert
    |*  [root=(tree) item=*]
    |-  ^+  root
    ?~  root  [item ~ ~]
    =/  side  (locate (key item) n.root)
    ?:  ?=(%here side)  [item l.root r.root]
    =/  child  $(root ?:(?=(%left side) l.root r.root))
    ?>  ?=(^ child)
    ?:  (outranks n.root n.child)
      ?:(?=(%left side) [n.root child r.root] [n.root l.root child])
    ?:  ?=(%left side)  [n.child l.child [n.root r.child r.root]]
    [n.child [n.root l.root l.child] r.child]
  ::
  ++  delete
    |*  [root=(tree) unwanted=*]
    |-  ^+  root
    ?~  root  ~
    ?-  (locate unwanted n.root)
      %here   (append l.root r.root)
      %left   [n.root $(root l.root) r.root]
      %right  [n.root l.root $(root r.root)]
    ==
  ::
  ::  One tree from two, where all of the first comes before the second.
  ++  append
    |*  [low=(tree) high=(tree)]
    |-  ^+  high
    ?~  low  high
    ?~  high  low
    ?:  (outranks n.low n.high)  [n.low l.low $(low r.low)]
    [n.high $(high l.high) r.high]
  ::
  ::  The items before a key, and those after it.
  ++  split
    |*  [root=(tree) pivot=*]
    |-  ^+  [l=root r=root]
    ?~  root  [~ ~]
    ?-  (locate pivot n.root)
      %here   [l.root r.root]
      %left   =/(part $(root l.root) [l.part [n.root r.part r.root]])
      %right  =/(part $(root r.root) [[n.root l.root l.part] r.part])
    ==
  ::
  ++  difference
    |*  [a=(tree) b=(tree)]
    |-  ^+  a
    ?~  b  a
    =/  part  (split a (key n.b))
    (append $(a l.part, b l.b) $(a r.part, b r.b))
  ::
  ::  Where both trees have a key, these two give the item of the second.
  ++  union
    |*  [a=(tree) b=(tree)]
    =/  b  ^+(a b)
    |-  ^+  a
    ?~  b  a
    ?~  a  b
    =/  side  (locate (key n.b) n.a)
    ?:  ?=(%here side)  [n.b $(a l.a, b l.b) $(a r.a, b r.b)]
    ?:  (outranks n.a n.b)
      ?-  side
        %left   $(a [n.a $(a l.a, b [n.b l.b ~]) r.a], b r.b)
        %right  $(a [n.a l.a $(a r.a, b [n.b ~ r.b])], b l.b)
      ==
    ?-  side
      %left   $(a l.a, b [n.b l.b $(a [n.a ~ r.a], b r.b)])
      %right  $(a r.a, b [n.b $(a [n.a l.a ~], b l.b) r.b])
    ==
  ::
  ++  intersection
    |*  [a=(tree) b=(tree)]
    =/  b  ^+(a b)
    |-  ^+  a
    ?~  a  ~
    ?~  b  ~
    =/  side  (locate (key n.b) n.a)
    ?:  ?=(%here side)  [n.b $(a l.a, b l.b) $(a r.a, b r.b)]
    =/  parts
      ?:  (outranks n.a n.b)
        ?-  side
          %left   [$(a l.a, b [n.b l.b ~]) $(b r.b)]
          %right  [$(a r.a, b [n.b ~ r.b]) $(b l.b)]
        ==
      ?-  side
        %left   [$(a [n.a ~ r.a], b r.b) $(a l.a)]
        %right  [$(a [n.a l.a ~], b l.b) $(a r.a)]
      ==
    ?:(&(!keyed =(-.parts +.parts)) -.parts (union -.parts +.parts))
  ::
  ::  Whether a tree is a treap, with every key between the bounds.
  ++  is-sound
    |=  [root=(tree) below=(unit) above=(unit)]
    ^-  ?
    ?~  root  &
    =/  here  (key n.root)
    =/  is-under  |=(child=(tree) ?~(child & !(mor (key n.child) here)))
    ?&  ?~(below & !(gor u.below here))
        ?~(above & !(gor here u.above))
        (is-under l.root)  $(root l.root, below `here)
        (is-under r.root)  $(root r.root, above `here)
    ==
  --
::
::  Walks of any tree. Each takes the root, then the left, then the right.
++  walk
  |%
  ++  size  |=(root=(tree) `@`?~(root 0 +((add $(root l.root) $(root r.root)))))
  ++  every
    |*  [root=(tree) passes=$-(* ?)]
    |-  ^-  ?
    ?~(root & &((passes n.root) $(root l.root) $(root r.root)))
  ::
  ++  fold
    |*  [root=(tree) total=* combine=$-(^ *)]
    |-  ^+  total
    ?~  root  total
    =.  total  (combine n.root total)
    $(root r.root, total $(root l.root))
  ::
  ::  The items from right to left, in front of a list.
  ++  onto
    |*  [root=(tree) items=(list)]
    |-  ^+  items
    ?~(root items $(root r.root, items [n.root $(root l.root)]))
  --
::
