/** A latent topic of the generated newsroom. Several share a category, so the category alone does not give it away. */
export interface Beat {
  category: string;
  verbs: string[];
  things: string[];
  settings: string[];
}

function beat(category: string, ...lists: [verbs: string, things: string, settings: string]): Beat {
  const [verbs, things, settings] = lists.map((list) => list.split(', '));
  return { category, verbs, things, settings };
}

export const BEATS: Beat[] = [
  beat(
    'sport',
    'signs, benches, loans, scouts',
    'star striker, veteran goalkeeper, teenage winger, midfield captain',
    'before cup final, after derby defeat, as transfer window closes, despite penalty row',
  ),
  beat(
    'sport',
    'backs, drops, drafts, sponsors',
    'sprint rider, mountain climber, peloton leader, bicycle mechanic',
    'ahead of alpine stage, after velodrome crash, for spring classics, during time trial',
  ),
  beat(
    'sport',
    'christens, refits, races, moors',
    'ocean yacht, carbon catamaran, rookie skipper, dinghy crew',
    'before harbour regatta, in gusty headwind, after torn mainsail, on offshore leg',
  ),
  beat(
    'business',
    'raises, cuts, freezes, hedges',
    'mortgage rates, bond yields, savings interest, lending fees',
    'as inflation cools, amid recession fears, after currency slump, on weak earnings',
  ),
  beat(
    'business',
    'delays, reroutes, cancels, electrifies',
    'night trains, commuter railway, tram timetable, freight wagons',
    'after signal failure, amid drivers strike, as platforms crowd, over ticket fares',
  ),
  beat(
    'business',
    'builds, rents, renovates, auctions',
    'riverside flats, empty offices, terraced houses, student lodgings',
    'as tenants protest, despite zoning dispute, amid housing shortage, after landlord ruling',
  ),
  beat(
    'science',
    'launches, tracks, docks, photographs',
    'lunar lander, distant comet, orbiting telescope, reusable rocket',
    'during solar eclipse, beyond asteroid belt, as astronauts return, near spiral galaxy',
  ),
  beat(
    'science',
    'trials, approves, prescribes, screens',
    'malaria vaccine, cancer therapy, insulin patch, allergy drug',
    'as patients recover, in hospital wards, after clinical study, amid flu outbreak',
  ),
  beat(
    'science',
    'patches, encrypts, debugs, upgrades',
    'phone software, cloud servers, laptop chips, browser code',
    'after password leak, as hackers probe, in beta release, over privacy bug',
  ),
  beat(
    'culture',
    'films, casts, premieres, remakes',
    'silent thriller, animated sequel, crime drama, romantic comedy',
    'as cinemas reopen, after box office flop, for awards season, with debut director',
  ),
  beat(
    'culture',
    'records, tours, remixes, streams',
    'jazz album, string quartet, folk ballad, punk anthem',
    'at summer festival, after encore surprise, on vinyl reissue, with gospel choir',
  ),
  beat(
    'culture',
    'exhibits, restores, borrows, unveils',
    'marble sculpture, oil portrait, ancient mosaic, charcoal sketches',
    'in gallery wing, after forgery claim, as curators quarrel, for museum centenary',
  ),
  beat(
    'living',
    'bakes, tastes, roasts, serves',
    'sourdough bread, spicy noodles, lemon tart, mushroom stew',
    'from family recipe, on brunch menu, as chefs compete, in tiny kitchen',
  ),
  beat(
    'living',
    'plants, prunes, waters, harvests',
    'climbing roses, apple orchard, tulip bulbs, herb borders',
    'before first frost, in shady garden, with homemade compost, as bees swarm',
  ),
  beat(
    'living',
    'maps, hikes, books, explores',
    'coastal trail, island ferry, desert campsite, glacier hut',
    'on backpacker budget, as tourists flock, for holiday weekend, without passport queues',
  ),
];

export const CLICKBAIT = [
  'You will not believe this',
  'This is truly shocking',
  'Nobody believes this shocking twist',
];
