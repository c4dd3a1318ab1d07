// Prints how many 256-bit logic instructions this core can retire in a second.
#include <chrono>
#include <cstdio>

int main() {
    const long turns = 1 << 20, per_turn = 96;
    double best = 0;
    for (int trial = 0; trial < 12; trial++) {
        auto start = std::chrono::steady_clock::now();
        for (long turn = 0; turn < turns; turn++)
            asm volatile(".rept 8\n.irp n,1,2,3,4,5,6,7,8,9,10,11,12\nvpand %ymm0,%ymm\\n,%ymm\\n\n.endr\n.endr");
        double rate = turns * per_turn / std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        if (rate > best) best = rate;
    }
    printf("%.0f\n", best);
}
