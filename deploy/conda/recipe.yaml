# Two packages, from this checkout: libspar for engines, and spar, the trainer, for the CPU.
# The versions are those of environment.yml.
context:
  version: "0.1.0"

recipe:
  name: spar
  version: ${{ version }}

source:
  path: ../..

about:
  license: MIT
  license_file: LICENSE

outputs:
  - package:
      name: libspar
    about:
      summary: Rules, search and trained networks for Go, draughts and backgammon, with a C API
    build:
      script: bash deploy/conda/build.sh library
    requirements:
      build:
        - gcc_linux-64 =14.4.0
        - gxx_linux-64 =14.4.0
        - sysroot_linux-64 =2.34
        - cmake =4.4.4
        - ninja =1.13.2
      host:
        - libabseil =20260107.1
        - libhwy =1.4.0
        - libiconv =1.18
        - uchardet =0.0.8
        - nlohmann_json =3.12.0
        - cli11 =2.7.2
      run_exports:
        - ${{ pin_subpackage("libspar", upper_bound="x") }}
    tests:
      - script:
          - echo 'genmove B' | spar-engine go9 --visits 8 | grep '^= [A-J][1-9]'
          - test -f "$PREFIX/include/spar.h" -a -f "$PREFIX/lib/pkgconfig/spar.pc"

  - package:
      name: spar
    about:
      summary: Learns Go, draughts and backgammon from their rules alone, by self-play
    build:
      script: bash deploy/conda/build.sh trainer
    requirements:
      build:
        - gcc_linux-64 =14.4.0
        - gxx_linux-64 =14.4.0
        - sysroot_linux-64 =2.34
        - cmake =4.4.4
        - ninja =1.13.2
      host:
        - libtorch =2.10.0 cpu_mkl*
        - libgrpc =1.80.0
        - libprotobuf =6.33.5
        - libabseil =20260107.1
        - onednn =3.13.4 omp*
        - libhwy =1.4.0
        - libsqlite =3.54.1
        - zstd =1.5.7
        - zlib =1.3.2
        - libiconv =1.18
        - uchardet =0.0.8
        - eigen =5.0.1
        - openssl =3.6.5
        - onnx =1.21.0
        - cpp-httplib =0.43.2
        - prometheus-cpp =1.3.0
        - plotly =7.1.0
        - nlohmann_json =3.12.0
        - cli11 =2.7.2
      run:
        # It holds the shipped networks.
        - ${{ pin_subpackage("libspar", exact=True) }}
        - libtorch 2.10.* cpu_mkl*
        - onednn 3.13.* omp*
        - onnx 1.21.*
    tests:
      - script:
          - spar train go5 --until-games 20 --threads 1
          - spar match go9 go9,visits=8 random --games 2
