// load_late LIBRARY MODEL
//
// Opens the library as another language's binding would, leaves the working
// folder, and prints the model's game.

#include <dlfcn.h>
#include <spar.h>
#include <stdio.h>
#include <unistd.h>

#define FUNCTION(library, name) ((__typeof__(&(name)))dlsym(library, #name))

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  void* library = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
  if (library == NULL) {
    fprintf(stderr, "%s\n", dlerror());
    return 1;
  }
  if (chdir("/") != 0) return 1;

  spar_model* model = NULL;
  if (FUNCTION(library, spar_model_load)(argv[2], NULL, &model) != SPAR_OK) {
    fprintf(stderr, "%s\n", FUNCTION(library, spar_error)());
    return 1;
  }
  puts(FUNCTION(library, spar_model_info)(model)->game);
  FUNCTION(library, spar_model_free)(model);
  return dlclose(library);
}
