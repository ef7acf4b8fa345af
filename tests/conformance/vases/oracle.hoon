::  hoon-138's own vase operators. A vase is given as the text of an expression.
::
=/  context  .
|=  library=type
=/  of  |=(text=@t (slap [library context] (ream text)))
=/  show
  |=  it=vase
  [(mug p.it) (mug q.it) (sell it) (crip (text it)) (skol p.it)]
|%
++  eval   |=(a=@t (show (of a)))
++  atom   |=([aura=@ atom=@] (sell [%atom aura ~] atom))
++  const  |=([aura=@ atom=@] [(sell [%atom aura `atom] atom) (skol %atom aura `atom)])
++  ream   ^ream
++  make   ^make
++  wash   |=([a=@t width=@] (turn (^wash [0 width] (sell (of a))) crip))
++  mint   |=([a=@t b=@t] =+((~(mint ut p:(of a)) %noun (^ream b)) [(mug p) q]))
++  slap   |=([a=@t b=@t] (show (^slap (of a) (^ream b))))
++  slop   |=([a=@t b=@t] (show (^slop (of a) (of b))))
++  slam   |=([a=@t b=@t] (show (^slam (of a) (of b))))
++  slym   |=([a=@t b=@t] (show (^slym (of a) q:(of b))))
++  swat   |=([a=@t b=@t] (show $:(^swat |.((of a)) (^ream b))))
++  slew   |=([a=@t axis=@] (bind (^slew axis (of a)) show))
++  slab   |=([a=@t way=?(%read %rite %both) name=@tas] (^slab way name p:(of a)))
++  sloe   |=(a=@t (^sloe p:(of a)))
++  nest   |=([a=@t b=@t] (~(nest ut p:(of a)) | p:(of b)))
--
