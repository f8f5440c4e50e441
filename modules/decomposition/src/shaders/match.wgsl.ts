/** One workgroup decides which trials go ahead, so that no cluster changes twice in a round. */
export const MATCH = /* wgsl */ `
/** Least value first. It goes on until every bid has won or has lost a cluster. */
fn runAuction(total: u32) {
  let clusters = clusterCount_get(0u);
  for (var i = lane; i < clusters; i += LANES) { offers_taken_set(i, 0u); }
  // The least bid is the best of all its clusters, so every turn has a winner.
  for (var turn = 0u; turn < total; turn++) {
    for (var i = lane; i < clusters; i += LANES) {
      offers_value_set(i, NONE);
      offers_bid_set(i, NONE);
    }
    storageBarrier();
    // Each bid is offered, then its ties are broken by row, then it is checked.
    var anyWon = false;
    for (var phase = 0u; phase < rolled(3u); phase++) {
      for (var i = lane; i < total; i += LANES) {
        if (bids_value(i) == NONE || bids_won(i) != 0u) { continue; }
        let bid = bids_get(i);
        let c = bid.clusters;
        if (phase == 0u && (offers_taken(c.x) | offers_taken(c.y) | offers_taken(c.z)) != 0u) {
          bids_value_set(i, NONE);
          continue;
        }
        let wins =
          phase == 2u && offers_bid(c.x) == i && offers_bid(c.y) == i && offers_bid(c.z) == i;
        for (var k = 0u; k < rolled(3u); k++) {
          if (phase == 0u) { offers_value_min(c[k], bid.value); }
          if (phase == 1u && offers_value(c[k]) == bid.value) { offers_bid_min(c[k], i); }
          if (wins) { offers_taken_set(c[k], 1u); }
        }
        bids_won_set(i, u32(wins));
        anyWon = anyWon || wins;
      }
      storageBarrier();
    }
    if (!groupAny(anyWon)) { break; }
  }
}

/**
 * Holds the auction among some bids and the merges, whose trials follow the two of each such bid.
 * Every passing trial wins or loses a cluster, so two unchanged clusters need no second trial.
 */
fn matchMerges(others: u32) {
  let total = uniformU32(measuredCount_get(0u)) - others;
  for (var i = lane; i < clusterCount_get(0u); i += LANES) {
    clusters_untried_set(i, clusters_postponed(i));
  }
  for (var i = others + lane; i < total; i += LANES) {
    let concavity = trialConcavity(others + i);
    let passes = params.capping != 0u || concavity <= thresholds_get(others + i);
    let value = select(NONE, bitcast<u32>(concavity), passes);
    bids_set(i, Bid(trials_get(others + i).xyy, value, 0u));
  }
  storageBarrier();
  runAuction(total);
  for (var i = others + lane; i < total; i += LANES) {
    if (bids_won(i) != 0u && (params.capping == 0u || isWithinQuota(i, total))) {
      mergeClusters(trials_get(others + i), others + i);
    }
  }
}

fn matchTrials(group: u32) { matchMerges(0u); }
`;
