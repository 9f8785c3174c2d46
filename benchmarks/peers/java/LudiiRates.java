import game.Game;
import java.io.IOException;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.DoubleUnaryOperator;
import main.Constants;
import other.context.Context;
import search.mcts.MCTS;
import search.mcts.backpropagation.MonteCarloBackprop;
import search.mcts.finalmoveselection.RobustChild;
import search.mcts.playout.RandomPlayout;
import search.mcts.selection.UCB1;

/** Prints Ludii's rates as JSON. Arguments: GAME WARM_UP_SECONDS SECONDS, or `version`. */
final class LudiiRates {
  private static final int ITERATIONS = 10_000; // The size of `pitlab bench`'s searches.
  private static final int LAP_LIMIT = 4096;
  private static final int NO_LIMIT = -1;

  public static void main(String[] arguments) throws IOException {
    if (arguments[0].equals("version")) {
      System.out.println(Constants.LUDEME_VERSION);
      return;
    }
    LudiiGame game = new LudiiGame(arguments[0]);
    double warmUp = Double.parseDouble(arguments[1]);
    double seconds = Double.parseDouble(arguments[2]);
    // Ludii would follow an endless relay for 10,000 laps, and spend most of its time there.
    game.rules.setMaxMoveLimit(LAP_LIMIT);
    Context start = game.firstChoice();

    DoubleUnaryOperator playout = playoutFrom(game.rules, start);
    // Ludii's stock UCT stops a playout after 200 moves; ours, like this one, plays to the end.
    MCTS uct = new MCTS(
        new UCB1(), new RandomPlayout(NO_LIMIT), new MonteCarloBackprop(), new RobustChild());
    uct.setTreeReuse(false);
    uct.initAI(game.rules, start.state().mover());
    DoubleUnaryOperator search = secondsLeft -> {
      uct.selectAction(game.rules, new Context(start), secondsLeft, ITERATIONS, NO_LIMIT);
      return uct.getNumMctsIterations();
    };

    rateOf(warmUp / 2, playout);
    rateOf(warmUp / 2, search);
    System.out.printf(Locale.ROOT, "{\"playouts\": %f, \"mcts_iterations\": %f}%n",
        rateOf(seconds, playout), rateOf(seconds, search));
  }

  /** Work for rateOf: one random playout. */
  static DoubleUnaryOperator playoutFrom(Game rules, Context start) {
    return secondsLeft -> {
      rules.playout(new Context(start), null, 1.0, null, 0, NO_LIMIT, ThreadLocalRandom.current());
      return 1;
    };
  }

  /** Units of work per second. `work` is given the seconds left, and returns the units it did. */
  static double rateOf(double seconds, DoubleUnaryOperator work) {
    long start = System.nanoTime();
    double done = 0;
    double elapsed = 0;
    while (elapsed < seconds) {
      done += work.applyAsDouble(seconds - elapsed);
      elapsed = (System.nanoTime() - start) / 1e9;
    }
    return done / elapsed;
  }
}
