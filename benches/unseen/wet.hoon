::  Run n rounds of a pipeline of generic combinators, all of them wet gates.
=>  |%
    ++  zip
      |*  [a=(list) b=(list)]
      |-  ^-  (list _?>(&(?=(^ a) ?=(^ b)) [i.a i.b]))
      ?~  a  ~
      ?~  b  ~
      [[i.a i.b] $(a t.a, b t.b)]
    ++  chain  |*([a=(list) f=gate] (zing (turn a f)))
    --
|=  n=@
=/  numbers  (gulf 1 200)
=|  [i=@ sum=@]
|-  ^-  @
?:  =(i n)  sum
=/  scaled=(list @)
  (turn numbers (cork (cury add i) (corl (curr mod 97) |=(a=@ (mul a a)))))
=/  pairs  (zip scaled (flop scaled))
=/  gaps=(list @)
  (murn pairs |=([a=@ b=@] (biff ?:((gth a b) (some (sub a b)) ~) |=(c=@ (bind (some c) succ)))))
=/  halves  (skid gaps |=(a=@ =(0 (mod a 2))))
=/  doubled=(list @)  (chain p.halves |=(a=@ `(list @)`~[a (mul 2 a)]))
=/  running  (spin doubled 0 |=([a=@ s=@] [(add a s) (add a s)]))
=/  small  (skim q.halves (curr lth 50))
%=  $
  i    +(i)
  sum  :(add sum q.running (roll p.running add) (reel small add) (lent (sort small gth)))
==
