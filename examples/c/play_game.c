// A network plays a whole game against itself:  play_game MODEL [VISITS]

#include <spar.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static void check(spar_status status) {
  if (status == SPAR_OK) return;
  fprintf(stderr, "error: %s\n", spar_error());
  exit(EXIT_FAILURE);
}

// The library has no dice of its own: a throw is a move with a probability.
static spar_move throw_dice(const spar_position* position) {
  spar_move throws[36];
  size_t count = 0;
  check(spar_position_moves(position, throws, 36, &count));
  double left = rand() / (RAND_MAX + 1.0);
  for (size_t i = 0; i + 1 < count; ++i) {
    float chance = 0;
    check(spar_move_chance(position, throws[i], &chance));
    left -= chance;
    if (left < 0) return throws[i];
  }
  return throws[count - 1];
}

static spar_move think(spar_engine* engine, const spar_position* position,
                       int visits) {
  const spar_limits limits = {.size = sizeof limits, .visits = visits};
  const spar_report* report = NULL;
  check(spar_search(engine, position, &limits, &report));
  return report->choices[0].move;
}

int main(int argc, char** argv) {
  const int visits = argc == 3 ? (int)strtol(argv[2], NULL, 10) : 200;
  if (argc < 2 || argc > 3 || visits < 1) {
    fprintf(stderr, "usage: %s MODEL [VISITS]\n", argv[0]);
    return 2;
  }
  const unsigned seed = (unsigned)time(NULL);
  srand(seed);

  spar_model* model = NULL;
  spar_position* position = NULL;
  spar_engine* engine = NULL;
  const spar_engine_options options = {.size = sizeof options, .seed = seed};
  check(spar_model_load(argv[1], NULL, &model));
  check(spar_position_new(model, &position));
  check(spar_engine_new(model, &options, &engine));
  printf("game: %s\nmoves:", spar_model_info(model)->game);

  for (spar_turn turn; (turn = spar_position_turn(position)) != SPAR_OVER;) {
    const spar_move move = turn == SPAR_DICE ? throw_dice(position)
                                             : think(engine, position, visits);
    char name[SPAR_MOVE_TEXT];
    check(spar_move_text(position, move, name, sizeof name));
    printf(" %s", name);
    check(spar_position_play(position, move));
  }

  char diagram[4096];
  spar_value result;
  check(spar_position_diagram(position, diagram, sizeof diagram, NULL));
  check(spar_position_result(position, &result));
  printf("\n%sresult for the first player: %+g\n", diagram, result.value);

  spar_engine_free(engine);
  spar_position_free(position);
  spar_model_free(model);
  return EXIT_SUCCESS;
}
