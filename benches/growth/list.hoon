::  A list of n items, by recursion that is not a tail call.
|=  n=@
=/  items  |-(^-((list @) ?:(=(0 n) ~ [n $(n (dec n))])))
(lent items)
