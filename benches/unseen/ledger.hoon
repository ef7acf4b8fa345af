::  Write n records to pages of comma-separated text, and read them back: building and cutting cords.
=>  |%
    +$  entry  [id=@ud who=@t change=@sd key=@ux]
    ++  names  `(list @t)`~['ada' 'grace hopper' 'edsger' 'barbara liskov' 'tony' 'niklaus wirth']
    ++  invent
      |=  i=@
      ^-  entry
      =/  noise  (mug i)
      :^  i  (snag (mod noise 6) names)
        (new:si =(0 (mod noise 3)) (mod noise 1.000.000))
      (can 3 ~[[4 noise] [4 (mug noise)] [2 i]])
    ++  write
      |=  entry
      ^-  @t
      =/  name  (crip (cuss (trip who)))
      (rap 3 ~[(scot %ud id) ',' name ',' (scot %sd change) ',' (scot %ux key) '\0a'])
    ++  split
      |=  [mark=@ text=@t]
      =/  [from=@ at=@ size=@]  [0 0 (met 3 text)]
      |-  ^-  (list @t)
      ?:  =(at size)  ?:(=(from at) ~ [(rsh [3 from] text) ~])
      ?.  =(mark (cut 3 [at 1] text))  $(at +(at))
      [(cut 3 [from (sub at from)] text) $(from +(at), at +(at))]
    ++  read
      |=  line=@t
      ^-  entry
      =/  parts  (split ',' line)
      ?>  ?=([@ @ @ @ ~] parts)
      :^  (slav %ud i.parts)  (crip (cass (rip 3 i.t.parts)))
        (slav %sd i.t.t.parts)
      (slav %ux i.t.t.t.parts)
    ++  audit
      |=  page=@t
      %+  roll  (turn (split '\0a' page) read)
      |=  [entry sum=@]
      :(add sum id (met 3 who) (abs:si change) (end 4 key))
    --
|=  n=@
=|  [i=@ page=@t sum=@]
|-  ^-  @
?:  =(i n)  (add sum (audit page))
?:  (gth (met 3 page) 16.000)  $(page '', sum (add sum (audit page)))
$(i +(i), page (cat 3 page (write (invent i))))
