::  The hash of a noun, and four total orders. In each, a noun precedes itself.
::
+|  %order
::  MurmurHash3, in its 32-bit form.
++  muk
  ~/  %muk
  |=  [seed=@ length=@ key=@]
  ^-  @
  ?>  (lte (met 3 key) length)
  =/  times  |=([a=@ b=@] (end 5 (mul a b)))
  =/  rotate  |=([bits=@ word=@] (cut 0 [(sub 32 bits) 32] (fil 5 2 word)))
  =/  smear  |=([bits=@ word=@] (mix word (rsh [0 bits] word)))
  =/  hash  (end 5 seed)
  =|  index=@
  |-  ^-  @
  =/  word  (times 0xcc9e.2d51 (cut 5 [index 1] key))
  =.  hash  (mix hash (times 0x1b87.3593 (rotate 15 word)))
  ?:  (lth index (div length 4))
    $(index +(index), hash (end 5 (add 0xe654.6b64 (mul 5 (rotate 13 hash)))))
  =.  hash  (times 0x85eb.ca6b (smear 16 (mix hash (end 5 length))))
  (smear 16 (times 0xc2b2.ae35 (smear 13 hash)))
::
::  A hash of 31 bits that is never zero.
++  mug
  ~/  %mug
  |=  value=*
  ^-  @
  =/  [seed=@ fallback=@ key=@]
    ?@  value  [0xcafe.babe 0x7fff value]
    [0xdead.beef 0xfffe (cat 5 (mug -.value) (mug +.value))]
  =|  tries=@
  |-  ^-  @
  ?:  =(8 tries)  fallback
  =/  hash  (muk (add seed tries) (met 3 key) key)
  =/  folded  (mix (rsh [0 31] hash) (end [0 31] hash))
  ?:(=(0 folded) $(tries +(tries)) folded)
::
::  Orders nouns by the leftmost place where they differ, atoms before cells.
++  by-first-difference
  |=  [a=* b=* atoms=$-([@ @] ?)]
  ^-  ?
  ?:  =(a b)  &
  ?@  a  ?@(b (atoms a b) &)
  ?@  b  |
  ?:(=(-.a -.b) $(a +.a, b +.b) $(a -.a, b -.b))
::
::  By depth, with atoms as numbers; and alphabetically, with atoms as text.
++  dor  ~/(%dor |=([a=* b=*] `?`(by-first-difference a b lth)))
++  aor
  ~/  %aor
  |=  [a=* b=*]
  ^-  ?
  (by-first-difference a b |=([a=@ b=@] (dor (rip 3 a) (rip 3 b))))
::
::  By mug, and by the mug of the mug. Ties go by depth.
++  gor  ~/(%gor |=([a=* b=*] `?`(dor [(mug a) a] [(mug b) b])))
++  mor  ~/(%mor |=([a=* b=*] `?`(dor [(mug (mug a)) a] [(mug (mug b)) b])))
::
