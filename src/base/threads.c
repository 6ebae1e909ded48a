#include "base/threads.h"

#include "base/memory.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

typedef struct {
    void (*work)(void *shared);
    void *shared;
} Call;

int threads_available(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

int threads_fitting(size_t bytes_each) {
    size_t spare = (size_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 2;
    size_t cores = threads_available(), fitting = spare / MAX(bytes_each, 1);
    return (int)MAX(1, MIN(cores, fitting));
}

static void *make_call(void *argument) {
    const Call *call = argument;
    call->work(call->shared);
    return NULL;
}

void threads_run(int count, void (*work)(void *shared), void *shared) {
    Call call = {work, shared};
    pthread_t *threads = memory_alloc(count, sizeof *threads);
    int started = 0;
    while (started < count - 1 && pthread_create(&threads[started], NULL, make_call, &call) == 0)
        started++;
    work(shared);
    while (started > 0) pthread_join(threads[--started], NULL);
    free(threads);
}

typedef struct {
    bool (*task)(void *shared, int index, Error *error);
    void *shared;
    atomic_int next, first_failed;
    pthread_mutex_t lock;
    Error *error;
} Tasks;

static void take_tasks(void *argument) {
    Tasks *tasks = argument;
    for (int index; (index = tasks->next++) < tasks->first_failed;) {
        Error error = {0};
        if (tasks->task(tasks->shared, index, &error)) continue;
        pthread_mutex_lock(&tasks->lock);
        if (index < tasks->first_failed) {
            tasks->first_failed = index;
            *tasks->error = error;
        }
        pthread_mutex_unlock(&tasks->lock);
    }
}

bool threads_for_each(int count, int jobs, bool (*task)(void *shared, int index, Error *error),
                      void *shared, Error *error) {
    Tasks tasks = {task, shared, 0, count, PTHREAD_MUTEX_INITIALIZER, error};
    threads_run(jobs < count ? jobs : count, take_tasks, &tasks);
    return tasks.first_failed == count;
}
