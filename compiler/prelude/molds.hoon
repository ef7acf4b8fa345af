::  The common molds. Programs rely on their faces, so those are the usual ones.
::
+|  %molds
+$  noun  *
+$  flag  ?
+$  bean  ?
+$  axis  @
+$  gate  $-(* *)
+$  mold  $~(* $-(* *))
++  trap  |$([product] _|?($:product))
::
++  lone  |$([only] p=only)
++  pair  |$([one two] [p=one q=two])
++  trel  |$([one two three] [p=one q=two r=three])
++  qual  |$([one two three four] [p=one q=two r=three s=four])
++  each  |$([yes no] $%([%| p=no] [%& p=yes]))
++  unit  |$([value] $@(~ [~ u=value]))
++  list  |$([item] $@(~ [i=item t=(list item)]))
++  lest  |$([item] [i=item t=(list item)])
++  pole  |$([item] $@(~ [item (pole item)]))
++  quip  |$([effect state] [(list effect) state])
++  tree  |$([item] $@(~ [n=item l=(tree item) r=(tree item)]))
::
::  A bloq of n stands for blocks of 2^n bits. A bite is one block, or several.
+$  bloq  @
+$  step  $~(1 @u)
+$  bite  $@(bloq [=bloq =step])
+$  byts  [wid=@ud dat=@]
+$  octs  [p=@ud q=@]
::
+$  char  @t
+$  cord  @t
+$  knot  @ta
+$  term  @tas
+$  tape  (list @tD)
+$  wain  (list cord)
+$  wall  (list tape)
+$  path  (list knot)
+$  dime  [p=@ta q=@]
+$  pint  [p=[p=@ q=@] q=[p=@ q=@]]
+$  spot  [p=path q=pint]
::
::  Text that the host lays out. A rose has a separator, an opener and a closer.
+$  tang  (list tank)
+$  tank
  $~  [%leaf ~]
  $@  cord
  $%  [%leaf p=tape]
      [%palm p=(qual tape tape tape tape) q=(list tank)]
      [%rose p=(trel tape tape tape) q=(list tank)]
  ==
::
::  XML, as Sail builds it.
+$  mane  $@(@tas [@tas @tas])
+$  mart  (list [n=mane v=tape])
+$  marx  $~([%$ ~] [n=mane a=mart])
+$  manx  $~([[%$ ~] ~] [g=marx c=marl])
+$  marl  (list manx)
::
