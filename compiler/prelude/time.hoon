::  Dates and spans of time, in units of 2^-64 seconds.
::
+|  %time
::  Days, hours, minutes, seconds, and the fraction of a second in groups of 16 bits.
+$  tarp  [d=@ud h=@ud m=@ud s=@ud f=(list @ux)]
::
::  The era, in which yes is the common one; the year; the month; and the rest.
+$  date  [[a=? y=@ud] m=@ud t=tarp]
::
::  A span in its parts, and back.
++  yell
  |=  span=@d
  ^-  tarp
  =/  [minutes=@ second=@]  (dvr (rsh 6 span) 60)
  =/  [hours=@ minute=@]  (dvr minutes 60)
  =/  [days=@ hour=@]  (dvr hours 24)
  [days hour minute second (rip 4 (rev 4 4 span))]
::
++  yule
  |=  time=tarp
  ^-  @d
  =/  minutes  (add m.time (mul 60 (add h.time (mul 24 d.time))))
  (add (lsh 6 (add s.time (mul 60 minutes))) (rev 4 4 (rep 4 f.time)))
::
::  A moment as a date, and back.
++  yore
  |=  moment=@da
  ^-  date
  =,  calendar
  =/  time  (yell moment)
  =/  years  +((div (mul 400 d.time) (days-before 400 1)))
  =/  month  12
  |-  ^-  date
  ?:  (lth d.time (days-before years 1))  $(years (dec years))
  ?:  (lth d.time (days-before years month))  $(month (dec month))
  :_  [month time(d +((sub d.time (days-before years month))))]
  ?:((gth years one-bc) [& (sub years one-bc)] [| +((sub one-bc years))])
::
++  year
  |=  when=date
  ^-  @da
  =,  calendar
  =/  years  ?:(a.when (add one-bc y.when) (sub one-bc (dec y.when)))
  (yule t.when(d (add (days-before years m.when) (dec d.t.when))))
::
::  The Gregorian calendar, with its years counted from the atom 0.
++  calendar
  |%
  ++  one-bc  `@`292.277.024.400
  ++  days-before
    |=  [years=@ month=@]
    ^-  @
    ::  A year's own leap day counts from March on.
    =/  passed  ?:((gth month 2) +(years) years)
    =/  multiples  |=(period=@ (div (add passed (dec period)) period))
    ;:  add
      (mul 365 years)
      (sub (add (multiples 4) (multiples 400)) (multiples 100))
      (snag (dec month) `(list @)`~[0 31 59 90 120 151 181 212 243 273 304 334])
    ==
  --
::
