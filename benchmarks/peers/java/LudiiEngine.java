import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import metadata.ai.heuristics.Heuristics;
import metadata.ai.heuristics.terms.HeuristicTerm;
import other.AI;
import other.context.Context;
import other.move.Move;
import search.mcts.MCTS;
import search.minimax.AlphaBetaSearch;

/**
 * One of Ludii's agents as a UGI engine, with as much of the protocol as pitlab's referee
 * uses. Arguments: GAME uct|alphabeta WARM_UP_SECONDS. The engine exits, and so forfeits, if
 * Ludii's rules reject a move.
 */
final class LudiiEngine {
  private static final int NO_LIMIT = -1;
  private static final double WARM_UP_MOVE_SECONDS = 0.05;

  private final LudiiGame game;
  private final AI agent;
  private final List<String> played = new ArrayList<>();
  private Context context;
  private boolean agentIsInitialized;

  private LudiiEngine(LudiiGame game, AI agent) {
    this.game = game;
    this.agent = agent;
    // The referee ends long games, so Ludii's own limit must not come first.
    game.rules.setMaxTurns(game.rules.getMaxMoveLimit());
    newGame();
  }

  public static void main(String[] arguments) throws IOException {
    LudiiGame game = new LudiiGame(arguments[0]);
    AI agent = arguments[1].equals("uct") ? MCTS.createUCT() : alphaBeta(game);
    LudiiEngine engine = new LudiiEngine(game, agent);
    engine.warmUp(Double.parseDouble(arguments[2]));
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    while (true) {
      String line = input.readLine();
      if (line == null || line.equals("quit"))
        return;
      engine.handleCommand(List.of(line.trim().split("\\s+")));
      System.out.flush();
    }
  }

  /** Ludii's default evaluation ignores Jimafesosh's captures, so this one counts them. */
  private static AI alphaBeta(LudiiGame game) {
    if (game.isChoko)
      return AlphaBetaSearch.createAlphaBeta();
    return new AlphaBetaSearch(new Heuristics(new HeuristicTerm[0]) {
      @Override
      public float computeValue(Context context, int player, float weightThreshold) {
        int hand = player; // Container 0 is the board.
        return context.containerState(hand).countCell(context.sitesFrom()[hand]);
      }
    });
  }

  private void handleCommand(List<String> words) {
    switch (words.get(0)) {
      case "ugi" -> System.out.println("id name Ludii " + agent.friendlyName() + "\nugiok");
      case "isready" -> System.out.println("readyok");
      case "uginewgame" -> newGame();
      case "position" -> setPosition(words);
      case "go" -> go(words);
      default -> System.out.println("info string unsupported command");
    }
  }

  private void newGame() {
    context = LudiiGame.start(game.rules);
    played.clear();
    agentIsInitialized = false;
  }

  /** Plays only the new moves, which saves Ludii's time and lets its UCT keep its tree. */
  private void setPosition(List<String> words) {
    if (!words.get(1).equals("startpos")) throw new IllegalArgumentException("only startpos");
    List<String> moves = words.subList(Math.min(3, words.size()), words.size());
    if (moves.size() < played.size() || !moves.subList(0, played.size()).equals(played)) newGame();
    for (String move : moves.subList(played.size(), moves.size())) {
      game.play(context, move);
      played.add(move);
    }
  }

  /** The later laps of a relay are forced, so the first gets the whole of the turn's time. */
  private void go(List<String> words) {
    if (!words.get(1).equals("movetime"))
      throw new IllegalArgumentException("only movetime");
    Move move = choose(Double.parseDouble(words.get(2)) / 1000);
    if (agent instanceof MCTS uct)
      System.out.println("info nodes " + uct.getNumMctsIterations());
    System.out.println("bestmove " + game.name(context, move));
  }

  private Move choose(double seconds) {
    if (!agentIsInitialized)
      agent.initAI(game.rules, context.state().mover());
    agentIsInitialized = true;
    return agent.selectAction(game.rules, new Context(context), seconds, NO_LIMIT, NO_LIMIT);
  }

  /** Plays itself, so that the JIT compiler has done its work before the first real move. */
  private void warmUp(double seconds) {
    long end = System.nanoTime() + (long) (seconds * 1e9);
    while (System.nanoTime() < end) {
      game.play(context, game.name(context, choose(WARM_UP_MOVE_SECONDS)));
      if (context.trial().over())
        newGame();
    }
    newGame();
  }
}
