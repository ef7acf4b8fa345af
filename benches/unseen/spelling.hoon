::  Find edit distances between n pairs of tapes, a row of the table at a time.
=>  |%
    ++  distance
      |=  [a=tape b=tape]
      =/  row=(list @)  (gulf 0 (lent b))
      |-  ^-  @
      ?~  a  (rear row)
      ?>  ?=(^ row)
      %=    $
          a  t.a
          row
        =/  [corner=@ left=@ above=(list @)]  [i.row +(i.row) t.row]
        :-  left
        |-  ^-  (list @)
        ?:  |(?=(~ b) ?=(~ above))  ~
        =/  best  :(min +(left) +(i.above) ?:(=(i.a i.b) corner +(corner)))
        [best $(b t.b, corner i.above, left best, above t.above)]
      ==
    ++  phrase
      |=  seed=@
      ^-  tape
      %-  zing
      %+  turn  (gulf 1 8)
      |=(i=@ "{(scow %ud (mod (mul seed i) 9.973))}-{(cass (trip (rsh [3 (mod i 4)] 'WORDS')))} ")
    --
|=  n=@
%+  roll  (gulf 1 n)
|=([i=@ sum=@] (add sum (distance (phrase i) (phrase (add 17 (mul i i))))))
