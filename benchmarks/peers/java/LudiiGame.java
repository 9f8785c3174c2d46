import compiler.Compiler;
import game.Game;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import main.grammar.Description;
import main.grammar.Report;
import main.options.UserSelections;
import other.context.Context;
import other.move.Move;
import other.trial.Trial;

/** One of Ludii's games, played in pitlab's turns and notation. */
final class LudiiGame {
  private static final int CHOKO_SIDE = 5;
  private static final int HOLES_A_ROW = 6;

  final Game rules;
  final boolean isChoko;

  LudiiGame(String name) throws IOException {
    isChoko = name.equals("choko");
    String text = isChoko ? read("/lud/board/war/leaping/orthogonal/Choko.lud")
                          : firstRoundOnly(read("/lud/board/sow/two_rows/Jimafesosh.lud"));
    rules = compile(text);
  }

  static Game compile(String text) {
    return (Game) Compiler.compile(
        new Description(text), new UserSelections(new ArrayList<>()), new Report(), false);
  }

  static Context start(Game rules) {
    Context context = new Context(rules, new Trial(rules));
    rules.start(context);
    return context;
  }

  /** The position at which `pitlab bench` starts, which in Jimafesosh is after the gambit. */
  Context firstChoice() {
    Context context = start(rules);
    if (!isChoko)
      play(context, "gambit");
    return context;
  }

  /** Plays a whole turn. Ludii makes each lap of a relay a move; only the first is a choice. */
  void play(Context context, String name) {
    int mover = context.state().mover();
    rules.apply(context, find(context, name));
    while (!context.trial().over() && context.state().mover() == mover) {
      var laps = rules.moves(context).moves();
      if (laps.size() != 1)
        throw new IllegalStateException("a choice in the middle of " + name);
      rules.apply(context, laps.get(0));
    }
  }

  /** Names the turn that starts with this move. */
  String name(Context context, Move move) {
    if (move.isPass())
      return "pass";
    int from = move.fromNonDecision();
    if (isChoko) {
      String to = square(move.toNonDecision());
      boolean fromHand = from >= CHOKO_SIDE * CHOKO_SIDE;
      return fromHand ? to : square(from) + "-" + to;
    }
    if (context.trial().numberRealMoves() == 0)
      return "gambit";
    // Ludii numbers both rows from the left.
    return Integer.toString(from < HOLES_A_ROW ? from + 1 : 3 * HOLES_A_ROW - from);
  }

  private Move find(Context context, String name) {
    if (context.trial().over())
      throw new IllegalStateException("Ludii ended before " + name);
    for (Move move : rules.moves(context).moves()) {
      if (name(context, move).equals(name))
        return move;
    }
    throw new IllegalStateException("Ludii does not allow " + name);
  }

  static String square(int site) {
    return String.format("%c%c", 'a' + site % CHOKO_SIDE, '1' + site / CHOKO_SIDE);
  }

  static String read(String resource) throws IOException {
    try (InputStream stream = Game.class.getResourceAsStream(resource)) {
      if (stream == null)
        throw new IOException("the jar has no " + resource);
      return new String(stream.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  /**
   * Ludii's game goes on until somebody has all 48 counters, which its playouts hardly ever reach.
   * Here the first round decides. The lot, now out of reach, is fixed as well, because any chance
   * in a game makes Ludii's UCT use its slower open-loop tree.
   */
  private static String firstRoundOnly(String match) {
    String round = edit(match, "\\(= 0 (\\(count Cell at:\\(handSite P[12]\\)\\))\\)", "(> 24 $1)");
    round = edit(round, "\\(result P1 Win\\)\\)",
        "$0 (if (= 24 (count Cell at:(handSite P1))) (result P1 Draw))");
    return edit(round, "\\(value Random \\(range 1 100\\)\\)", "100");
  }

  private static String edit(String text, String pattern, String replacement) {
    String edited = text.replaceAll(pattern, replacement);
    if (edited.equals(text)) {
      throw new IllegalStateException("this Jimafesosh is not Ludii 1.3.12's: no " + pattern);
    }
    return edited;
  }
}
