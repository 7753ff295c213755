#include "service/net/intake.h"

#include <string.h>

enum {
    ID_BYTES = 4,
    MOST_ID_BYTES = 16 * ID_BYTES, /* each proxy on the way adds an id */
    SMALL_BYTES = 4 * 1024,        /* a message of this size is read however short memory is */
    FIRST_ROOM = 64 * 1024
};

static size_t least_of(size_t one, size_t other)
{
    return one < other ? one : other;
}

/* Without the memory, the letter keeps its ids, and the rest of it will be passed over. */
static bool make_room(wf_intake *intake)
{
    const size_t had = intake->letter ? intake->letter->room : 0;
    size_t room = least_of(intake->length, had ? 2 * had : FIRST_ROOM);
    const bool granted =
        wf_inbox_claim(intake->inbox, room - had, room <= SMALL_BYTES ? WF_CLAIM_ANYWAY : WF_CLAIM_REQUEST);
    if (!granted) {
        room = MOST_ID_BYTES;
        (void)wf_inbox_claim(intake->inbox, room, WF_CLAIM_ANYWAY);
        intake->inbox->held_bytes -= had;
    }
    wf_letter *letter = realloc(intake->letter, sizeof *letter + room);
    if (!letter) {
        intake->inbox->held_bytes -= room;
        free(intake->letter);
    } else {
        *letter = (wf_letter){.room = room, .refusal = granted ? WF_REFUSAL_NONE : WF_REFUSAL_MEMORY};
    }
    intake->letter = letter;
    return letter != NULL;
}

static size_t head_length(const wf_intake *intake)
{
    return intake->greeted ? WF_LENGTH_BYTES + (size_t)intake->ipc : WF_GREETING_BYTES;
}

static bool finish_head(wf_intake *intake)
{
    static const uint8_t greeting[WF_GREETING_BYTES] = {0, 'S', 'P', 0, 0, 0x30, 0, 0};
    intake->head_size = 0;
    if (!intake->greeted)
        return intake->greeted = memcmp(intake->head, greeting, sizeof greeting) == 0;
    uint64_t length = 0;
    for (size_t i = 0; i < WF_LENGTH_BYTES; i++)
        length = length << 8 | intake->head[i + intake->ipc];
    if ((intake->ipc && intake->head[0] != WF_IPC_MARK) || length < ID_BYTES ||
        length > WF_MAX_RECEIVED_BYTES + MOST_ID_BYTES)
        return false;
    intake->length = (size_t)length;
    intake->received = 0;
    return make_room(intake);
}

/* The last id has its highest bit set. */
static bool find_request(wf_letter *letter, size_t length)
{
    while (letter->id_size + ID_BYTES <= least_of(length, MOST_ID_BYTES)) {
        letter->id_size += ID_BYTES;
        if (letter->data[letter->id_size - ID_BYTES] & 0x80) {
            letter->size = letter->refusal ? 0 : length - letter->id_size;
            return true;
        }
    }
    return false;
}

static bool count_received(wf_intake *intake, size_t count, wf_letter ***chain_end)
{
    wf_letter *letter = intake->letter;
    intake->received += count;
    if (intake->received < intake->length)
        return letter->refusal || intake->received < letter->room || make_room(intake);
    if (!find_request(letter, intake->length))
        return false;
    **chain_end = letter;
    *chain_end = &letter->newer;
    intake->letter = NULL;
    return true;
}

static size_t room_left(const wf_intake *intake)
{
    const wf_letter *letter = intake->letter;
    return letter && intake->received < letter->room ? letter->room - intake->received : 0;
}

uint8_t *wf_intake_room(wf_intake *intake, size_t *size)
{
    const bool direct = room_left(intake) >= WF_INTAKE_BYTES;
    *size = direct ? room_left(intake) : WF_INTAKE_BYTES;
    return direct ? intake->letter->data + intake->received : intake->buffer;
}

bool wf_intake_advance(wf_intake *intake, size_t count, wf_letter **chain)
{
    *chain = NULL;
    if (room_left(intake) >= WF_INTAKE_BYTES)
        return count_received(intake, count, &chain);
    for (size_t at = 0, taken; at < count; at += taken) {
        if (intake->letter) {
            const size_t room = room_left(intake);
            taken = least_of(count - at, room ? room : intake->length - intake->received);
            if (room)
                memcpy(intake->letter->data + intake->received, intake->buffer + at, taken);
            if (!count_received(intake, taken, &chain))
                return false;
        } else {
            taken = least_of(count - at, head_length(intake) - intake->head_size);
            memcpy(intake->head + intake->head_size, intake->buffer + at, taken);
            intake->head_size += taken;
            if (intake->head_size == head_length(intake) && !finish_head(intake))
                return false;
        }
    }
    return true;
}

bool wf_intake_is_at_rest(const wf_intake *intake)
{
    return intake->greeted && !intake->letter && intake->head_size == 0;
}

void wf_intake_end(wf_intake *intake)
{
    if (intake->letter)
        intake->inbox->held_bytes -= intake->letter->room;
    free(intake->letter);
    intake->letter = NULL;
}
