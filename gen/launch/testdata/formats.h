// Calls of printf that mean the same on the host, in HIP and in OpenCL. n is -42, and x is 1234.5678.
printf("plain: a %% and a colon\n");
printf("%d %i %u %x %X %o %c|%hhd %hu %ld %lu %lx\n", n, n, n, n, n, n, 'a' - n / 10, n * 9, n, n * 1000000000000L, (long)n, (long)n);
printf("[%6d] [%-6d] [%06d] [%+d] [% d] [%.5d] [%8.5d] [%#x] [%#o] [%#08x] [%.0d] [%#x]\n", n, n, n, -n, -n, n, n, -n, -n, -n, n + 42, n + 42);
printf("%f %e %g %a|%.0f %#.0f %.3E %G %A %.1a\n", x, x, x, x, x, x, x, x * 1e-20, -x, x);
printf("[%12.2f] [%-12.2f] [%012.2f] [%+g] [%#g] [%g] [%g] [%.0g] [%.10g] [%g]\n", x, -x, -x, x, n / 21.0 + x - x, 1e5 + x - x, 1e6 + x - x, x, x, x - x);
printf("%f %F %8e %-6g| %06f\n", x / (n + 42), x / (n + 42), -x / (n + 42), __builtin_fabs((x - x) / (n + 42)), x / (n + 42));
printf("[%s] [%10s] [%-10s] [%.2s] [%s] %s\n", "one", "right", "lefty", "cut", "", "a string that takes more than one packet of seven words: %d %s %n!");
