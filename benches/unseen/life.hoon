::  Run n generations of Life on a torus of lists, with signed offsets.
=>  |%
    ++  side  24
    ++  offsets
      ^-  (list [@s @s])
      ~[[-1 -1] [-1 --0] [-1 --1] [--0 -1] [--0 --1] [--1 -1] [--1 --0] [--1 --1]]
    ++  wrap  |=([at=@ by=@s] (dul:si (sum:si (sun:si at) by) side))
    ++  step
      |=  grid=(list (list ?))
      ^+  grid
      %+  turn  (gulf 0 (dec side))
      |=  y=@
      %+  turn  (gulf 0 (dec side))
      |=  x=@
      =/  near
        %-  lent
        %+  skim  offsets
        |=([dy=@s dx=@s] (snag (wrap x dx) (snag (wrap y dy) grid)))
      |(=(3 near) &(=(2 near) (snag x (snag y grid))))
    --
|=  n=@
=/  grid=(list (list ?))
  %+  turn  (gulf 1 side)
  |=(y=@ (turn (gulf 1 side) |=(x=@ =(0 (mod (mug [x y]) 3)))))
=|  sum=@
|-  ^-  @
?:  =(0 n)  sum
$(n (dec n), grid (step grid), sum (add sum (lent (skim `(list ?)`(zing grid) same))))
