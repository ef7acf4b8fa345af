::  Draws the Mandelbrot set, and gives the number of points that are in it.
::
::      fletch run examples/mandelbrot.hoon
::
::  Numbers are signed, with 16 bits after the point.
::
=/  shades  " .,:;+=*#%"
=/  most-steps  200
|^  =/  rows  (turn (gulf 0 24) row)
    %-  (slog (turn rows |=(text=tape [%leaf text])))
    (lent (fand "@" (zing rows)))
::
++  row  |=(line=@ (turn (gulf 0 75) |=(column=@ (shade column line))))
++  shade
  |=  [column=@ line=@]
  ^-  @tD
  =/  steps  (escape (fraction column 54 26) (fraction line 12 11))
  ?:  =(most-steps steps)  '@'
  (snag (min 9 (div steps 3)) shades)
::
::  How many steps the orbit of a point takes to leave the circle of radius 2.
++  escape
  |=  [real=@s imaginary=@s]
  =|  [x=@s y=@s steps=@]
  |-  ^-  @
  =/  [xx=@s yy=@s xy=@s]  [(times x x) (times y y) (times x y)]
  ?:  |(=(most-steps steps) (gth (abs:si (sum:si xx yy)) (lsh 4 4)))  steps
  %=  $
    x      (sum:si real (dif:si xx yy))
    y      :(sum:si imaginary xy xy)
    steps  +(steps)
  ==
::
++  times  |=([a=@s b=@s] (fra:si (pro:si a b) --65.536))
++  fraction
  |=  [index=@ origin=@ per-unit=@]
  (fra:si (pro:si --65.536 (dif:si (sun:si index) (sun:si origin))) (sun:si per-unit))
--
