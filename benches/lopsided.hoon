::  For checking the profiler: +heavy does nine times the work of +light, in the same way.
|=  n=@
|^  (mix (heavy (mul 9 n)) (light n))
++  heavy
  |=  turns=@
  =/  state  1
  |-  ^-  @
  ?:  =(0 turns)  state
  $(turns (dec turns), state (mod (add (mul state 48.271) turns) 2.147.483.647))
++  light
  |=  turns=@
  =/  state  2
  |-  ^-  @
  ?:  =(0 turns)  state
  $(turns (dec turns), state (mod (add (mul state 48.271) turns) 2.147.483.647))
--
