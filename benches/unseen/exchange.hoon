::  Apply n orders to a door over wide state, in the nested-core style of a kernel.
=>  |%
    +$  order  [id=@ side=?(%buy %sell) price=@ size=@]
    +$  card  $%([%fill id=@ size=@] [%rest id=@] [%halt why=@tas])
    +$  state
      $:  version=%3
          clock=@
          seed=@
          book=[bids=(list order) asks=(list order)]
          limits=[depth=_12 size=_90 band=_40]
          last=[price=_1.000 size=@ at=@]
          day=[open=@ high=@ low=@ volume=@ turnover=@ trades=@]
          fees=[maker=@ taker=@ rebate=@]
          counts=[seen=@ filled=@ rested=@ refused=@ dropped=@]
          halted=_|
          name=@t
      ==
    ++  market
      =|  cards=(list card)
      |_  state
      +*  this  .
          now  +<
      ++  abet  [(flop cards) now]
      ++  emit  |=(=card this(cards [card cards]))
      ++  tick
        this(clock +(clock), seed (mod (add (mul seed 48.271) 11) 2.147.483.647))
      ++  draw
        ^-  order
        :^    clock
            ?:(=(0 (mod seed 2)) %buy %sell)
          (add 980 (mod (div seed 7) 41))
        +((mod (div seed 1.000) 100))
      ++  trade
        |=  [id=@ price=@ size=@]
        =.  day
          %=  day
            high      (max high.day price)
            low       ?:(=(0 low.day) price (min low.day price))
            volume    (add volume.day size)
            turnover  (add turnover.day (mul price size))
            trades    +(trades.day)
          ==
        =.  taker.fees  (add taker.fees (div (mul price size) 2.000))
        =.  filled.counts  +(filled.counts)
        (emit(last [price size clock]) %fill id size)
      ++  rest
        |=  new=order
        =/  better  ?:(?=(%buy side.new) gth lth)
        =/  placed
          =/  queue  ?:(?=(%buy side.new) bids.book asks.book)
          %+  scag  depth.limits
          |-  ^-  (list order)
          ?~  queue  ~[new]
          ?:((better price.new price.i.queue) [new queue] [i.queue $(queue t.queue)])
        =?  bids.book  ?=(%buy side.new)  placed
        =?  asks.book  ?=(%sell side.new)  placed
        (emit(rested.counts +(rested.counts)) %rest id.new)
      ++  submit
        |=  new=order
        ^+  this
        =.  seen.counts  +(seen.counts)
        ?:  |(halted (gth size.new size.limits))
          (emit(refused.counts +(refused.counts)) %halt %too-large)
        |-  ^+  this
        ?:  =(0 size.new)  this
        =/  others  ?:(?=(%buy side.new) asks.book bids.book)
        ?~  others  (rest new)
        ?.  ?:(?=(%buy side.new) (gte price.new price.i.others) (lte price.new price.i.others))
          (rest new)
        =/  size  (min size.new size.i.others)
        =/  left=(list order)
          ?:(=(size size.i.others) t.others [i.others(size (sub size.i.others size)) t.others])
        =.  book  ?:(?=(%buy side.new) book(asks left) book(bids left))
        =.  this  (trade id.i.others price.i.others size)
        $(size.new (sub size.new size))
      --
    --
|=  n=@
=|  [i=@ effects=@ =state]
|-  ^-  @
?:  =(i n)  :(add effects turnover.day.state taker.fees.state refused.counts.state)
=^  cards  state
  =/  core  ~(tick market state)
  abet:(submit:core draw:core)
$(i +(i), effects (add effects (lent cards)))
