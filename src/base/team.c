#include "base/team.h"

#include "base/memory.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

// A waiting thread spins, then gives way to other threads, and at last sleeps.
enum { SPINS = 200, YIELDS = 2000, MOST_MEMBERS = 64 };

typedef struct {
    // The tasks that are left of its share: the next in the high half, and the end in the low.
    _Alignas(MEMORY_ALIGNMENT) _Atomic uint64_t share;
    Team *team;
    pthread_t thread;
} Member;

struct Team {
    Member members[MOST_MEMBERS];
    atomic_uint round;
    atomic_int sleepers;
    atomic_bool is_closed;
    // These hold for as long as any task is unfinished.
    void (*task)(const void *shared, int index);
    const void *shared;
    int size, started;
    const atomic_int *spare;
    atomic_int active;
    pthread_mutex_t lock;
    pthread_cond_t wake;
    atomic_int unfinished; // a cache line away from `round`, which idle threads watch
};

static _Thread_local Team *own_team;

static void wait_briefly(int tries) {
    if (tries >= SPINS) sched_yield();
#if defined(__x86_64__)
    __builtin_ia32_pause();
#endif
}

// The owner takes from the front and the others from the back. -1 if none is left.
static int claim(Member *member, bool is_owner) {
    uint64_t share = atomic_load_explicit(&member->share, memory_order_relaxed);
    while (share >> 32 < (uint32_t)share)
        if (atomic_compare_exchange_weak(&member->share, &share,
                                         is_owner ? share + (1ULL << 32) : share - 1))
            return (int)(is_owner ? share >> 32 : (uint32_t)share - 1);
    return -1;
}

static void take_tasks(Team *team, int own) {
    int done = 0;
    for (int i = 0; i < team->size; i++)
        for (int index; (index = claim(&team->members[(own + i) % team->size], i == 0)) >= 0;
             done++)
            team->task(team->shared, index);
    if (done > 0) team->unfinished -= done;
}

static void await_round(Team *team, unsigned last) {
    for (int tries = 0; tries < SPINS + YIELDS; tries++) {
        if (team->round != last) return;
        wait_briefly(tries);
    }
    pthread_mutex_lock(&team->lock);
    team->sleepers++;
    while (team->round == last) pthread_cond_wait(&team->wake, &team->lock);
    team->sleepers--;
    pthread_mutex_unlock(&team->lock);
}

static void announce_round(Team *team) {
    team->round++;
    if (team->sleepers == 0) return;
    pthread_mutex_lock(&team->lock);
    pthread_cond_broadcast(&team->wake);
    pthread_mutex_unlock(&team->lock);
}

static void *serve(void *argument) {
    Member *member = argument;
    Team *team = member->team;
    for (unsigned round = team->round; !team->is_closed; round = team->round) {
        int own = (int)(member - team->members);
        if (own < team->active) take_tasks(team, own);
        await_round(team, round);
    }
    return NULL;
}

Team *team_open(int size, const atomic_int *spare) {
    if (size < 2 || own_team) return NULL;
    own_team = memory_alloc(1, sizeof *own_team);
    own_team->size = size < MOST_MEMBERS ? size : MOST_MEMBERS;
    own_team->spare = spare;
    pthread_mutex_init(&own_team->lock, NULL);
    pthread_cond_init(&own_team->wake, NULL);
    return own_team;
}

void team_close(Team *team) {
    if (!team) return;
    team->is_closed = true;
    announce_round(team);
    for (int i = 1; i < team->started; i++) pthread_join(team->members[i].thread, NULL);
    pthread_cond_destroy(&team->wake);
    pthread_mutex_destroy(&team->lock);
    free(team);
    own_team = NULL;
}

// If the system grants fewer, the others take over their shares.
static void start_members(Team *team) {
    for (team->started = 1; team->started < team->size; team->started++) {
        Member *member = &team->members[team->started];
        member->team = team;
        if (pthread_create(&member->thread, NULL, serve, member) != 0) return;
    }
}

void team_for(int count, void (*task)(const void *shared, int index), const void *shared) {
    Team *team = own_team;
    int active = team && count > 1 ? team->size : 1;
    int spare = active > 1 && team->spare ? *team->spare : active;
    if (spare < active - 1) active = spare + 1;
    if (active == 1) {
        for (int index = 0; index < count; index++) task(shared, index);
        return;
    }
    if (!team->started) start_members(team);
    team->task = task;
    team->shared = shared;
    team->unfinished = count;
    uint64_t all = count;
    team->active = active;
    for (int i = 0; i < active; i++)
        team->members[i].share = all * i / active << 32 | all * (i + 1) / active;
    announce_round(team);
    take_tasks(team, 0);
    for (int tries = 0; team->unfinished > 0; tries += tries < SPINS) wait_briefly(tries);
}
