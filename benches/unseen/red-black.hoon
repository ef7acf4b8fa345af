::  Insert n keys into a persistent red-black tree, and search the old versions too.
=>  |%
    +$  node  $@(~ [c=?(%red %black) k=@ v=@ l=node r=node])
    ++  balance
      |=  [c=?(%red %black) k=@ v=@ l=node r=node]
      ^-  node
      ?:  ?=(%red c)  [c k v l r]
      ?:  ?=([%red * * [%red *] *] l)
        [%red k.l v.l l.l(c %black) [%black k v r.l r]]
      ?:  ?=([%red * * * [%red *]] l)
        [%red k.r.l v.r.l [%black k.l v.l l.l l.r.l] [%black k v r.r.l r]]
      ?:  ?=([%red * * [%red *] *] r)
        [%red k.l.r v.l.r [%black k v l l.l.r] [%black k.r v.r r.l.r r.r]]
      ?:  ?=([%red * * * [%red *]] r)
        [%red k.r v.r [%black k v l l.r] r.r(c %black)]
      [c k v l r]
    ++  insert
      |=  [t=node key=@ value=@]
      ^-  node
      =;  root=node  ?~(root !! root(c %black))
      |-  ^-  node
      ?~  t  [%red key value ~ ~]
      ?:  =(key k.t)  t(v value)
      ?:  (lth key k.t)  (balance c.t k.t v.t $(t l.t) r.t)
      (balance c.t k.t v.t l.t $(t r.t))
    ++  search
      |=  [t=node key=@]
      ^-  (unit @)
      ?~  t  ~
      ?:  =(key k.t)  `v.t
      $(t ?:((lth key k.t) l.t r.t))
    --
|=  n=@
=|  [i=@ seed=@ sum=@ now=node old=node]
|-  ^-  @
?:  =(i n)  sum
=.  seed  (mod (add (mul seed 1.103.515.245) 12.345) 2.147.483.648)
=/  key  (mod (div seed 256) 50.000)
%=  $
  i    +(i)
  now  (insert now key i)
  old  ?:(=(0 (mod i 1.000)) now old)
  sum  (add sum (fall (search old key) 1))
==
