// Binds path to each shortest way from $gene to the set $known; its last node is the set. Direction is ignored.
MATCH (g:Gene {symbol: $gene}), (known:GeneSet {name: $known})
MATCH path = ALL SHORTEST
  (g)(()-[e:INTERACTS_WITH WHERE e.network = $network]-(next WHERE next <> g)){1,6}()-[:MEMBER_OF]->(known)
