import 'bootstrap';
import 'bootstrap/dist/css/bootstrap.css';

root.innerHTML = `
  <div class="dropdown field"><button class="btn btn-secondary dropdown-toggle" data-bs-toggle="dropdown" aria-expanded="false">Actions</button>
    <ul class="dropdown-menu"><li><button class="dropdown-item">Archive</button></li><li><a class="dropdown-item disabled" aria-disabled="true">Publish</a></li></ul></div>
  <button class="btn btn-primary" data-bs-toggle="modal" data-bs-target="#modal">Invite</button>
  <div class="modal fade" id="modal" tabindex="-1" aria-labelledby="heading"><div class="modal-dialog"><div class="modal-content">
    <div class="modal-header"><h5 id="heading">Invite someone</h5><button class="btn-close" data-bs-dismiss="modal" aria-label="Close"></button></div>
    <div class="modal-body"><div class="form-floating"><input id="email" class="form-control" placeholder="name@example.com"><label for="email">Email</label></div></div>
    <div class="modal-footer"><button id="send" class="btn btn-primary" data-bs-dismiss="modal">Invite</button></div>
  </div></div></div>`;
const done = [];
send.addEventListener('click', () => done.push(email.value));
for (const item of root.querySelectorAll('.dropdown-item')) item.addEventListener('click', () => done.push(item.textContent));
state.done = () => done;
