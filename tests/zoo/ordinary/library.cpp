#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include <cassert>
#include <filesystem>
#include <future>
#include <iostream>
#include <random>
#include <vector>

static int depth(int n) {
    volatile char frame[100] = {1};
    return n ? depth(n - 1) + frame[0] : 0;
}

int main() {
    assert(depth(1000000) == 1000000);
    // Other threads keep the usual stack, and many fit.
    std::vector<std::future<int>> results;
    for (int n = 0; n < 64; n++) results.push_back(std::async(std::launch::async, depth, 30000));
    for (auto &result : results) assert(result.get() == 30000);

    pthread_t waiter;
    pthread_create(&waiter, nullptr, [](void *) -> void * { for (;;) pause(); }, nullptr);
    usleep(10000);
    assert(!pthread_cancel(waiter) && !pthread_join(waiter, nullptr));

    static std::promise<void> rung;
    sigevent event{};
    event.sigev_notify = SIGEV_THREAD;
    event.sigev_notify_function = [](sigval) { rung.set_value(); };
    timer_t timer;
    itimerspec soon{{0, 0}, {0, 1000}};
    assert(!timer_create(CLOCK_MONOTONIC, &event, &timer) && !timer_settime(timer, 0, &soon, 0));
    rung.get_future().wait();

    std::random_device()();
    assert(std::thread::hardware_concurrency() && clock() > 0);
    assert(std::filesystem::file_size(std::filesystem::canonical("bot.cpp")));
    std::cout << "fine" << std::endl;
}
