#define GAIN 1.5f
