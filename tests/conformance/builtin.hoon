::  Calls to the standard library, with arguments drawn from a seed. The product
::  is a list of names, each with the call's result or with ~ for a crash.
::
|=  seed=@
=/  draw  |=([salt=* limit=@] (mod (mug [seed salt]) limit))
=/  several
  |=  [salt=* limit=@]
  ^-  (list @)
  (turn (snip (gulf 0 (draw salt 9))) |=(index=@ (draw [salt index] limit)))
=/  spelled
  |=  [salt=* alphabet=tape]
  ^-  tape
  (turn (several salt (lent alphabet)) |=(index=@ (snag index alphabet)))
=/  maybe  |=(salt=* `(unit @)`?:(=(0 (draw salt 3)) ~ `(draw salt 10)))
=/  pairs  |=(salt=* `(list [@ @])`(turn (several salt 100) |=(a=@ [(mod a 7) a])))
=/  [m=@ n=@ big=@]  [(draw 1 7) (draw 2 7) (rep 4 (several 3 65.536))]
=/  [xs=(list @) ys=(list @)]  [(several 4 6) (several 5 6)]
=/  [one=(unit @) two=(unit @)]  [(maybe 6) (maybe 7)]
=/  [bag=(set @) table=(map @ @)]  [(silt xs) (malt (pairs 8))]
=/  shelves=(jug @ @)  (~(gas ju *(jug @ @)) (pairs 9))
=/  stacks=(jar @ @)  (~(run by table) |=(a=@ `(list @)`~[a]))
=/  line=(qeu @)  (~(gas to *(qeu @)) ~(tap in bag))
=/  [a=@s b=@s]  [(draw 10 20) (draw 11 20)]
=/  words=tape  (spelled 12 "aZ09 -~.\0a'")
=/  input=nail  [[1 1] (spelled 13 "aab11,F\0a")]
=/  points=(list @c)  (turn (several 14 21) |=(bits=@ `@c`(add 32 (draw bits (bex bits)))))
=/  span=@dr  (rep 4 (scag 6 (several 15 ?:(=(0 m) 2 65.536))))
=/  moment=@da  :(add ~400-.1.1 (mul ~d1 (draw 16 1.000.000)) span)
=/  route=path  (turn xs |=(a=@ (scot %ud a)))
=/  parser  $-(nail edge)
=/  even  |=(a=@ =(0 (mod a 2)))
=/  halve  |=(a=@ `(unit @)`?.((even a) ~ `(div a 2)))
=/  digest  |=([a=@ b=@] (add a (mul 7 b)))
=/  numbered  |=([a=@ count=@] [[count a] +(count)])
=/  aura=@tas
  =/  auras=(list @tas)  ~[%ub %ud %ui %ux %uv %uw %sb %sd %si %sx %sv %sw]
  (snag (draw 18 12) auras)
=;  calls=(list [name=term call=(trap)])
  (turn calls |=([name=term call=(trap)] [name (mole call)]))
:~  [%arithmetic |.([(sub m n) (dec m)])]
    [%division |.([(dvr big n) (div m n) (mod m n)])]
    [%defaults |.([(roll xs mul) (roll xs add) *bite *step *tank *(each @ ^) *manx])]
    [%axes |.([(cap m) (mas m) (peg m +(n))])]
    [%not |.((not m n big))]
    [%units |.([(fall one 9) (drop one) (bind one succ) (biff one halve) (both one two)])]
    [%clap |.((clap one two digest))]
    [%need |.((need one))]
    [%gates |.([(head m n) (tail m n) (same m) (test m n) ((lead m) n) ((late m) n)])]
    [%composition |.([((cork succ even) m) ((corl even succ) m) ((bake same @) m)])]
    [%currying |.([((cury digest m) n) ((curr digest m) n)])]
    [%gulf |.((gulf m n))]
    [%snag |.([(snag m xs) (rear ys)])]
    [%lists |.([(snoc xs m) (join m xs) (swag [m n] xs) (welp /a/b route) (limo ~[%a m])])]
    [%filters |.([(skim xs even) (skip xs even) (skid xs even) (murn xs halve)])]
    [%folds |.([(reel xs digest) (spin xs m numbered) (spun xs numbered)])]
    [%sort |.((sort (pairs 8) |=([a=[@ @] b=[@ @]] (lth -.a -.b))))]
    [%sort-loosely |.((sort (pairs 8) |=([a=[@ @] b=[@ @]] (gte -.a -.b))))]
    [%literals |.([(sy ~[%a m n]) (my ~[[%a m] [%b n]]) (ly ~[%a m]) (molt (pairs 8))])]
    [%maps |.([bag table (~(gut by table) m 9) (~(mar by table) m one) ~(val by table)])]
    [%set-items |.([(~(has in bag) m) (~(put in bag) m) (~(del in bag) m) (~(bif in bag) m)])]
    [%set-pairs |.(=/(b (silt ys) [(~(uni in bag) b) (~(int in bag) b) (~(dif in bag) b)]))]
    [%set-walks |.([(~(all in bag) even) (~(any in bag) even) (~(rep in bag) digest) (~(run in bag) even)])]
    [%set-lists |.([(~(gas in bag) ys) ~(wyt in bag) ~(apt in bag)])]
    [%map-items |.([(~(get by table) m) (~(has by table) m) (~(put by table) m n) (~(del by table) m)])]
    :-  %map-pairs
    |.  =/  other  (malt (pairs 21))
        [(~(uni by table) other) (~(int by table) other) (~(dif by table) other)]
  ::
    [%map-walks |.([(~(all by table) even) (~(any by table) even) (~(urn by table) digest)])]
    [%map-lists |.([(~(gas by table) (pairs 21)) ~(key by table) ~(tap by table) ~(wyt by table)])]
    [%splices |.([(into xs m n) (snap xs m n) (slag m xs) (weld xs ys) (zing (reap m xs)) (flop xs)])]
    [%searches |.([(find ~[m] xs) (fand ~[m] xs) (levy xs even) (lien xs even) (lent (homo xs))])]
    [%got |.((~(got by table) m))]
    [%jab |.((~(jab by table) m succ))]
    [%jars |.([(~(get ja stacks) m) (~(add ja stacks) m n)])]
    [%jugs |.([shelves (~(get ju shelves) m) (~(has ju shelves) m n) (~(put ju shelves) m n)])]
    [%jug-del |.((roll (scag m (pairs 9)) |=([[k=@ v=@] j=_shelves] (~(del ju j) k v))))]
    [%queues |.([line ~(tap to line) ~(top to line) (~(put to line) 9)])]
    [%queue-get |.(~(get to line))]
    [%cue |.((cue (cat 0 (jam xs xs big big) m)))]
    [%cue-junk |.((cue (draw 19 256)))]
    [%signed |.([(sum:si a b) (dif:si a b) (pro:si a b) (cmp:si a b) (old:si a) (sun:si m)])]
    [%signed-division |.([(fra:si a b) (rem:si a b) (new:si (even m) n)])]
    [%dates |.([(yore moment) (year (yore moment)) (scot %da moment)])]
    [%spans |.([(yell span) (yule (yell span)) (scot %dr span)])]
    [%text |.([(cass words) (cuss words) (crip words) (trim m words) (runt [m '-'] words)])]
    [%unicode |.([(tufa points) (tuba (tufa points)) (scot %t (crip (tufa points)))])]
    [%paths |.([(smyt route) (spud route) (spat route) (stab (spat route))])]
    [%stab |.((stab (crip (spelled 20 "//ab."))))]
    [%ram |.(~(ram re [%palm ["," "<" "(" ")"] ~['a' (smyt route) [%leaf words]]]))]
    [%numbers |.([(scot aura big) (slaw aura (scot aura big)) (scow %u big) (scot %s a)])]
    [%misspelled |.((slaw aura (crip (oust [m 1] (scow aura big)))))]
    [%cords |.([(scot %t (crip words)) (slav %t (scot %t (crip words)))])]
    [%flags |.([(scot %f (even m)) (slaw %f (scot %f (even m))) (slaw %n '~') (scot %n 0)])]
    [%characters |.((turn `(list parser)`~[low hig nud alf aln alp prn gah next] |=(r=parser (r input))))]
    [%tokens |.([(sym input) (dit input) (hit input) ((jest 'aa') input) ((mask "b,") input)])]
    [%numerals |.([q:(dem input) q:(hex input)])]
    [%sequence |.([(;~(plug low aln) input) (;~(pfix low aln) input) (;~(sfix low aln) input)])]
    [%choice |.([(;~(pose nud (jest 'ab')) input) (;~(less low next) input) ((punt low) input)])]
    [%glue |.([(;~((glue aln) low next) input) ((ifix [low next] aln) input)])]
    [%values |.([((cook succ low) input) ((cold m low) input) ((stag m low) input)])]
    [%sear |.([((sear halve next) input) ((full low) input) ((easy m) input) (fail input)])]
    [%repeat |.([((star aln) input) ((plus low) input) ((stir m digest next) input)])]
    [%separated |.([((most com aln) input) ((more com (plus aln)) input)])]
    [%rust |.([(rust q.input (star aln)) (rush (crip q.input) (star prn))])]
    [%scan |.((scan q.input (star aln)))]
    :-  %punctuation
    |.  %+  turn
          ^-  (list parser)
          :~  ace  bar  bas  buc  cab  cen  col  com  doq  dot  fas  gal  gar  hax  hep  kel  ker
              ket  lus  mic  pal  pam  par  pat  sel  ser  sig  soq  tar  tic  tis  wut  zap
          ==
        |=(r=parser (skim (gulf 32 126) |=(byte=@ !=(~ (rush byte r)))))
  ::
    [%soft |.([((soft (set @)) bag) ((soft (set @)) [m [n ~ ~] ~]) ((soft (map @ @)) table)])]
    [%virtual |.([(mack [m n] 0 m) (mock [m 12 [0 1] 1 n] |=([* a=*] ?:(=(0 a) ~ ``a))) (slum dec +(m))])]
    [%mule |.(!.((mule |.(~|('outer' ~_([%leaf words] ?>((even m) n)))))))]
    [%mook |.((mook %2 ~[[%spot route [m n] n m] [%hunk 0 route] [%mean 'a'] [%lose 'b']]))]
    [%printing |.("{<m>} {<`@ux`big>} {<[a (even m) %tag]>} {<`@t`(crip words)>} {<one>}")]
    [%vases |.([!<((list @) !>(xs)) (mole |.(!<(@t !>(a))))])]
==
