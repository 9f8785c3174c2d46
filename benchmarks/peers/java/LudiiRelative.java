import game.Game;
import game.types.board.SiteType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import other.context.Context;
import other.move.Move;

/**
 * Ludii's two-row mancalas and its Yote, in pitlab's notation. Arguments: NAME, `clockwise` or
 * `anticlockwise`, then `games COUNT` or `rate WARM_UP_SECONDS SECONDS`.
 */
final class LudiiRelative {
  private static final int LAP_LIMIT = 4096;
  private static final int YOTE_SQUARES = 25;

  private final Game rules;
  private final boolean isYote;
  private final boolean clockwise;
  private final boolean stores;
  private final int holes;

  private LudiiRelative(String name, boolean clockwise) throws IOException {
    isYote = name.equals("Yote");
    this.clockwise = clockwise;
    String text = LudiiGame.read(
        "/lud/board/" + (isYote ? "war/leaping/orthogonal/" : "sow/two_rows/") + name + ".lud");
    // Ludii's Yote also jumps diagonally, which none of pitlab's rule sets does.
    text = text.replace("(\"HopCapture\" ~ ~", "(\"HopCapture\" ~ Orthogonal");
    // A match stops after its first round. Who then wins is read from the counters.
    if (name.equals("Bosh"))
      text = text.replaceFirst("\\(nextPhase ", "(end (if (\"NoPieceOnBoard\") (result P1 Draw))) $0");
    text = text.replaceAll("\\(> \\d (\\(count (Cell )?at:\\((handSite|mapEntry) P1\\)\\))\\)", "(> 999 $1)");
    rules = LudiiGame.compile(text);
    stores = !text.contains("store:None");
    holes = rules.board().numSites() / 2 - (stores ? 1 : 0);
  }

  public static void main(String[] arguments) throws IOException {
    LudiiRelative game = new LudiiRelative(arguments[0], arguments[1].equals("clockwise"));
    if (arguments[2].equals("games")) {
      Random random = new Random(1);
      for (int i = Integer.parseInt(arguments[3]); i > 0; --i)
        System.out.println(game.randomGame(random));
      return;
    }
    game.rules.setMaxMoveLimit(LAP_LIMIT);
    Context start = LudiiGame.start(game.rules);
    DoubleUnaryOperator playout = LudiiRates.playoutFrom(game.rules, start);
    LudiiRates.rateOf(Double.parseDouble(arguments[3]), playout); // The warm-up.
    System.out.println(LudiiRates.rateOf(Double.parseDouble(arguments[4]), playout));
  }

  /** Plays a random game. Returns JSON: each turn's position, legal moves and move, and the end. */
  private String randomGame(Random random) {
    rules.setMaxMoveLimit(Integer.MAX_VALUE);
    Context context = LudiiGame.start(rules);
    List<String> turns = new ArrayList<>();
    boolean endless = false;
    while (!endless && !context.trial().over()) {
      List<Move> moves = new ArrayList<>();
      rules.moves(context).moves().forEach(moves::add);
      Move move = moves.get(random.nextInt(moves.size()));
      int mover = context.state().mover();
      turns.add(String.format("[\"%s %d\", \"%s\", \"%s\"]", board(context), mover,
          moves.stream().map(this::name).collect(Collectors.joining(" ")), name(move)));
      rules.apply(context, move);
      // Each further lap is a move of Ludii's. In Sungka, `pending` marks an extra turn instead.
      int laps = 1;
      while (!isYote && !endless && !context.trial().over() && context.state().mover() == mover
          && !context.state().isPending()) {
        rules.apply(context, rules.moves(context).moves().get(0));
        ++laps;
        endless = laps > LAP_LIMIT;
      }
    }
    return String.format(
        "{\"turns\": %s, \"last\": \"%s\", \"endless\": %b, \"winner\": %d, \"scores\": [%d, %d]}",
        turns, board(context), endless, endless ? 0 : context.trial().status().winner(),
        rules.requiresScore() ? context.score(1) : 0, rules.requiresScore() ? context.score(2) : 0);
  }

  /** Ludii's site for a hole. It numbers both rows from the left; a clockwise game is mirrored. */
  private int siteOf(int hole) {
    int column = hole < holes ? hole : 2 * holes - 1 - hole;
    return (stores ? 1 : 0) + hole / holes * holes + (clockwise ? holes - 1 - column : column);
  }

  private String name(Move move) {
    int from = move.fromNonDecision();
    if (move.isPass())
      return "pass";
    if (!isYote)
      return "" + (1 + IntStream.range(0, 2 * holes).filter(h -> siteOf(h) == from).sum());
    String to = LudiiGame.square(move.toNonDecision());
    if (from >= YOTE_SQUARES)
      return to;
    return from == move.toNonDecision() ? "x" + to : LudiiGame.square(from) + "-" + to;
  }

  private int count(Context context, int container, int site) {
    var cells = context.containerState(container);
    return cells.count(site, container == 0 ? rules.board().defaultSite() : SiteType.Cell);
  }

  private String board(Context context) {
    var cells = context.containerState(0);
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < (isYote ? YOTE_SQUARES : 2 * holes); ++i) {
      if (i > 0)
        text.append(i % (isYote ? 5 : holes) == 0 ? "/" : isYote ? "" : ",");
      text.append(isYote ? "" + ".xo".charAt(cells.whoCell(20 - i / 5 * 5 + i % 5))
                         : "" + count(context, 0, siteOf(i)));
    }
    for (int player = 1; player <= 2; ++player) {
      text.append(player == 1 ? " " : ",");
      text.append(stores && !isYote
              ? count(context, 0, (player - 1) * (2 * holes + 1))
              : count(context, player, context.sitesFrom()[player]));
    }
    return text.toString();
  }
}
