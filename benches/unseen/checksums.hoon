::  Draw n words from xorshift and SplitMix, and hash them by FNV-1a and CRC-32: words that cross 2^63.
=>  |%
    ++  word  ~(. fe 6)
    ++  xorshift
      |=  x=@
      =.  x  (mix x (end 6 (lsh [0 13] x)))
      =.  x  (mix x (rsh [0 7] x))
      (mix x (end 6 (lsh [0 17] x)))
    ++  splitmix
      |=  z=@
      =.  z  (sum:word z 0x9e37.79b9.7f4a.7c15)
      =.  z  (sit:word (mul (mix z (rsh [0 30] z)) 0xbf58.476d.1ce4.e5b9))
      =.  z  (sit:word (mul (mix z (rsh [0 27] z)) 0x94d0.49bb.1331.11eb))
      (mix z (rsh [0 31] z))
    ++  fnv
      |=  [hash=@ data=@]
      =|  i=@
      |-  ^-  @
      ?:  =(8 i)  hash
      $(i +(i), hash (mod (mul (mix hash (cut 3 [i 1] data)) 0x100.0000.01b3) (bex 64)))
    ++  crc
      |=  [sum=@ byte=@]
      =/  [bits=@ sum=@]  [8 (mix sum byte)]
      |-  ^-  @
      ?:  =(0 bits)  sum
      $(bits (dec bits), sum (mix (rsh 0 sum) ?:(=(0 (dis sum 1)) 0 0xedb8.8320)))
    --
|=  n=@
=/  [state=@ hash=@ sum=@]  [88.172.645.463.325.252 0xcbf2.9ce4.8422.2325 0xffff.ffff]
|-  ^-  @
?:  =(0 n)  (mix hash sum)
=/  draw  (rol:word 0 23 (splitmix state))
%=  $
  n      (dec n)
  state  (xorshift state)
  hash   (fnv hash draw)
  sum    ?:((lth draw hash) sum (crc sum (dis draw 0xff)))
==
