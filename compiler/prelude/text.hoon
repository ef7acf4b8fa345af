::  Cords, tapes, paths and tanks, and the spelling of atoms.
::
+|  %text
++  trip  ~/(%trip |=(text=@ `tape`(rip 3 text)))
++  crip  |=(text=tape `@t`(rap 3 text))
++  is-between  |=([byte=@ least=@ most=@] &((gte byte least) (lte byte most)))
::
::  Lower case and upper case, for ASCII.
++  cass
  |=  text=tape
  ^-  tape
  (turn text |=(byte=@ ?:((is-between byte 'A' 'Z') (add byte 32) byte)))
::
++  cuss
  |=  text=tape
  ^-  tape
  (turn text |=(byte=@ ?:((is-between byte 'a' 'z') (sub byte 32) byte)))
::
::  A tape cut in two, and a tape behind some padding.
++  trim  |=([count=@ text=tape] `[p=tape q=tape]`[(scag count text) (slag count text)])
++  runt  |=([[count=@ padding=@] text=tape] `tape`(weld (reap count padding) text))
::
::  From UTF-8 to code points, and back.
++  tuba
  |=  text=tape
  ^-  (list @c)
  ?~  text  ~
  =/  ones  (sub 8 (xeb (not 3 1 i.text)))
  ?:  =(0 ones)  [`@`i.text $(text t.text)]
  =/  [following=tape rest=tape]  (trim (dec ones) t.text)
  ?>  &((is-between ones 2 4) =((lent following) (dec ones)))
  ?>  (levy following |=(byte=@ (is-between byte 0x80 0xbf)))
  [(rep [0 6] (flop `(list @)`[(end [0 (sub 7 ones)] i.text) following])) $(text rest)]
::
++  tufa
  |=  points=(list @c)
  ^-  tape
  %-  zing
  %+  turn  points
  |=  point=@
  ^-  tape
  ?:  (lth point 0x80)  ~[point]
  =/  count  (div (add 3 (xeb point)) 5)
  :-  (con (end 3 (rsh [0 count] 0xff00)) (rsh [0 (mul 6 (dec count))] point))
  %+  turn  (flop (gulf 0 (sub count 2)))
  |=(index=@ (con 0x80 (cut 0 [(mul 6 index) 6] point)))
::
+|  %tanks
::  A path as a tank, a tape and a cord; and a cord as a path.
++  smyt  |=(=path `tank`[%rose ["/" "/" ""] (turn path |=(name=@ [%leaf (trip name)]))])
++  spud  |=(=path `tape`~(ram re (smyt path)))
++  spat  |=(=path `@t`(crip (spud path)))
++  stab
  |=  text=@t
  ^-  path
  ?:  =('/' text)  ~
  =/  names=path  (rash text (plus ;~(pfix fas (cook crip (star knot-byte)))))
  ?<(=(%$ (rear names)) names)
::
++  re
  |_  text=tank
  ::  The tank on one line.
  ++  ram
    ^-  tape
    =/  group
      |=  [between=tape open=tape close=tape items=(list tank)]
      ^-  tape
      =/  parts=wall  (turn items |=(item=tank ram(text item)))
      :(weld open `tape`(zing (join between parts)) close)
    ?-  text
      @          (trip text)
      [%leaf *]  p.text
      [%rose *]  (group p.p.text q.p.text r.p.text q.text)
      [%palm *]  (group p.p.text (weld q.p.text r.p.text) s.p.text q.text)
    ==
  --
::
+|  %auras
++  spelling
  |%
  ++  digits  '0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-~'
  ::
  ::  A way to write numbers, with a dot between groups of digits unless the
  ::  group is 0. The second letter of an aura chooses it.
  +$  numerals  [prefix=tape radix=@ group=@]
  ++  numerals-of
    |=  aura=@
    ^-  (unit numerals)
    ?+  `@tas`(cut 3 [1 1] aura)  ~
      %b        `["0b" 2 4]
      ?(%$ %d)  `["" 10 3]
      %i        `["0i" 10 0]
      %x        `["0x" 16 4]
      %v        `["0v" 32 5]
      %w        `["0w" 64 5]
    ==
  ::
  ++  write-number
    |=  [numerals number=@]
    =|  [text=tape written=@]
    |-  ^-  tape
    =.  text  [(cut 3 [(mod number radix) 1] digits) text]
    ?:  (lth number radix)  (weld prefix text)
    ?:  =(group +(written))  $(number (div number radix), written 0, text ['.' text])
    $(number (div number radix), written +(written))
  ::
  ::  Passes over all that is not a digit, so the caller must check the spelling.
  ++  read-number
    |=  [numerals text=tape]
    %+  roll  (slag (lent prefix) text)
    |=  [byte=@ number=@]
    =/  digit  (find ~[byte] (trip digits))
    ?~(digit number (add (mul number radix) u.digit))
  ::
  ++  decimal  |=(number=@ (write-number ["" 10 0] number))
  ++  padded
    |=  [radix=@ width=@ number=@]
    ^-  tape
    (slag 1 (write-number ["" radix 0] (add (pow radix width) number)))
  ::
  ++  write-fraction
    |=  groups=(list @ux)
    ^-  tape
    ?~(groups ~ ['.' (zing (turn groups |=(group=@ `tape`['.' (padded 16 4 group)])))])
  ::
  ++  write-date
    |=  moment=@
    ^-  tape
    =/  [[common-era=? year=@] month=@ time=tarp]  (yore moment)
    %+  weld  "~{(decimal year)}{?:(common-era "" "-")}.{(decimal month)}.{(decimal d.time)}"
    ?:  =([0 0 0 ~] +.time)  ""
    =/  two  |=(number=@ (padded 10 2 number))
    "..{(two h.time)}.{(two m.time)}.{(two s.time)}{(write-fraction f.time)}"
  ::
  ++  write-span
    |=  span=@
    ^-  tape
    =/  time  (yell span)
    =/  field  |=([letter=@ count=@] `tape`?:(=(0 count) ~ ['.' letter (decimal count)]))
    =/  fields  :(weld (field 'd' d.time) (field 'h' h.time) (field 'm' m.time) (field 's' s.time))
    ['~' (weld `tape`?~(fields "s0" t.fields) (write-fraction f.time))]
  ::
  ::  Any text, in the characters of a knot.
  ++  escape
    |=  point=@
    ^-  tape
    ?:  |((is-between point 'a' 'z') (is-between point '0' '9') =('-' point))  ~[point]
    ?:  =(' ' point)  "."
    ?:  |(=('.' point) =('~' point))  ~['~' point]
    (snoc (write-number ["~" 16 0] point) '.')
  ::
  ++  unescape
    ;~  pose
      low  nud  hep
      (cold ' ' dot)
      ;~(pfix sig ;~(pose dot sig ;~(sfix (bass 16 (plus hit)) dot)))
    ==
  ::
  ::  An atom as text, if its aura is one of those known.
  ++  write
    |=  [aura=@ atom=@]
    ^-  (unit tape)
    =/  style  (numerals-of aura)
    ?+    `@tas`(end 3 aura)  ~
        %u  ?~(style ~ `(write-number u.style atom))
        %s
      ?~  style  ~
      `(weld ?:((syn:si atom) "--" "-") (write-number u.style (abs:si atom)))
    ::
        %d  ?+(`@tas`(cut 3 [1 1] aura) ~ %a `(write-date atom), %r `(write-span atom))
        %f  ?+(atom ~ %0 `".y", %1 `".n")
        %n  `"~"
        %t
      :-  ~
      ?:  =(%tas (end [3 3] aura))  (trip atom)
      ?:  =(%ta (end [3 2] aura))  (weld "~." (trip atom))
      (weld "~~" `tape`(zing (turn (tuba (trip atom)) escape)))
    ==
  ::
  ++  unknown  |=(aura=@ ~>(%mean.(cat 3 'no spelling for @' aura) !!))
  --
::
++  scot  ~/(%scot |=(value=dime `@ta`(crip (scow value))))
++  scow
  ~/  %scow
  |=  value=dime
  ^-  tape
  =/  text  (write:spelling value)
  ?~(text (unknown:spelling p.value) u.text)
::
++  slav  |=([aura=@tas text=@ta] `@`(need (slaw aura text)))
++  slat  |=(aura=@tas |=(text=@ta (slaw aura text)))
++  slaw
  ~/  %slaw
  |=  [aura=@tas text=@ta]
  ^-  (unit @)
  =/  checked  |=(atom=@ ?.(=(text (scot aura atom)) ~ `atom))
  ?+    aura  (unknown:spelling aura)
      %tas  (rush text sym)
      %ta   (rush text ;~(pfix sig dot (cook crip (star knot-byte))))
      %t
    %+  bind  (rush text ;~(pfix sig sig (star unescape:spelling)))
    |=(points=(list @) (crip (tufa points)))
  ::
      %n    (checked 0)
      %f    (checked =('.y' text))
      ?(%ub %ud %ui %ux %uv %uw)
    (checked (read-number:spelling (need (numerals-of:spelling aura)) (trip text)))
  ::
      ?(%sb %sd %si %sx %sv %sw)
    ?.  =('-' (end 3 text))  ~
    =/  positive  =('--' (end [3 2] text))
    %+  bind  (slaw (cat 3 'u' (rsh 3 aura)) (rsh [3 ?:(positive 2 1)] text))
    (cury new:si positive)
  ==
::
